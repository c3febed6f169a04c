package main

import (
	"cmp"
	"os"
	"time"

	"example.com/intutic/gatecore/yamlrules/assess"
	"example.com/intutic/gatecore/yamlrules/record"
)

type rulesFlags struct {
	RulesDir       []string `group:"YAML rules" help:"A folder of YAML rules; may be repeated. Default: the workspace's." sep:"none" placeholder:"DIR"`
	BaseRulesDir   []string `group:"YAML rules" help:"A folder whose rules those in --rules-dir may replace, by id." sep:"none" placeholder:"DIR"`
	NoBuiltinRules bool     `hidden:""` // there are none
}

func (f rulesFlags) source() assess.Source {
	return assess.Source{Dirs: f.RulesDir, BaseDirs: f.BaseRulesDir}
}

type engineFlag struct {
	DecisionEngine *string `group:"YAML rules" help:"With local, the self-hosted engine answers decision: rules, and no provider." enum:"local,provider" placeholder:"local"`
}

func (f engineFlag) local() bool { return f.DecisionEngine != nil && *f.DecisionEngine == "local" }

// sourceFlags choose the YAML rules and what answers them.
type sourceFlags struct {
	rulesFlags
	DecisionConfig string `group:"YAML rules" help:"The provider configuration. Selected calls are sent to its provider." placeholder:"FILE"`
	engineFlag
}

func (f sourceFlags) source() assess.Source {
	s := f.rulesFlags.source()
	s.Config, s.Local = f.DecisionConfig, f.local()
	return s
}

type recordFlags struct {
	Emit        []string      `group:"Records" help:"findings (the default, with assessments), events or all." enum:"findings,events,all" placeholder:"KIND"`
	Content     *string       `group:"Records" help:"preview (the default), full with arguments and results, or raw with nothing masked." enum:"preview,full,raw" placeholder:"LEVEL"`
	Output      []string      `group:"Records" help:"stdout, file or http; may be repeated." enum:"stdout,file,http" placeholder:"SINK"`
	OutputFile  string        `group:"Records" help:"Append to this file. A hook's default is findings.ndjson in the home." placeholder:"FILE"`
	HTTPURL     string        `group:"Records" name:"http-url" help:"Post NDJSON here." placeholder:"URL"`
	HTTPAuth    *string       `group:"Records" name:"http-auth" help:"With bearer, send the token in INTUTIC_HTTP_TOKEN." enum:"none,bearer" placeholder:"bearer"`
	HTTPTimeout time.Duration `group:"Records" name:"http-timeout" help:"How long one post may take. Default: 30s." placeholder:"TIME"`
}

func (f recordFlags) records() record.Options {
	none := new("")
	return record.Options{Emit: f.Emit, Content: *cmp.Or(f.Content, none), Output: f.Output, File: f.OutputFile,
		URL: f.HTTPURL, Bearer: *cmp.Or(f.HTTPAuth, none) == "bearer", Timeout: f.HTTPTimeout}
}

// hookRuleFlags are those that installing carries into the hook's command line.
type hookRuleFlags struct {
	sourceFlags
	Enforce    bool   `group:"YAML rules" help:"Let the YAML rules that say enforce: true block a call."`
	RequirePin bool   `group:"YAML rules" help:"Let a decision: rule block only with a pin for the model that answered."`
	StateDB    string `group:"YAML rules" name:"state-db" help:"The folder for session history. Default: state in the home." placeholder:"DIR"`
	recordFlags
}

func (f hookRuleFlags) options() assess.Options {
	return assess.Options{
		Source:     f.source(),
		Enforce:    f.Enforce,
		RequirePin: f.RequirePin,
		StateDir:   f.StateDB,
		Output:     f.records(),
	}
}

// passiveFlags are those of the commands that only advise.
type passiveFlags struct {
	sourceFlags
	recordFlags
	rootFlag
	JSON bool `hidden:""` // records are always JSON
}

func (f passiveFlags) passive(a *app) (*assess.Passive, error) {
	source, err := f.locate(a, f.source())
	if err != nil {
		return nil, err
	}
	return assess.NewPassive(a.home, source, f.records(), os.Stdout, a.warnOf)
}

// locate fills in the folders that the flags leave out.
func (f rootFlag) locate(a *app, source assess.Source) (assess.Source, error) {
	root, err := a.home.Workspace(f.Workspace)
	if err != nil {
		return source, err
	}
	return source.Locate(a.home, root)
}

// catalog loads every YAML rule, or fails.
func (f rootFlag) catalog(a *app, source assess.Source) (*assess.Set, error) {
	source, err := f.locate(a, source)
	if err != nil {
		return nil, err
	}
	return source.LoadAll(a.home)
}
