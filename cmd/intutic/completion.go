package main

import (
	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"example.com/intutic/gatecore/harness"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (completionCmd) Help() string {
	return `Examples, for ~/.bashrc, ~/.zshrc and config.fish:

  source <(intutic completion bash)
  source <(intutic completion zsh)
  intutic completion fish | source`
}

// Each script has its shell run intutic completion with the line so far in COMP_LINE, and offer
// file names when nothing comes back.
var completionScripts = map[string]string{
	"bash": `complete -o default -C 'intutic completion' intutic`,
	"zsh": `(( $+functions[compdef] )) || { autoload -U compinit && compinit }
_intutic() {
  local -a found=(${(f)"$(COMP_LINE="${words[1,CURRENT]}" intutic completion)"})
  compadd -a found || _files
}
compdef _intutic intutic`,
	"fish": `function __intutic_complete
    set -lx COMP_LINE (commandline -cp | string collect)
    intutic completion | string match -rv '^$'; or __fish_complete_path (commandline -ct)
end
complete -c intutic -f -a '(__intutic_complete)'`,
}

func (c completionCmd) Run(a *app) error {
	a.say("%s", completionScripts[c.Shell])
	return nil
}

// completeLine prints what may come next in COMP_LINE and exits, if that variable is set.
func completeLine(parser *kong.Kong) {
	var ids []string
	for _, h := range harness.All {
		ids = append(ids, h.ID)
	}
	kongplete.Complete(parser, kongplete.WithPredictor("harness", complete.PredictSet(ids...)))
}
