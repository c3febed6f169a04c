package main

import "example.com/intutic/gatecore/rule"

type modelsCmd struct {
	jsonFlag
}

func (modelsCmd) Help() string {
	return "Nothing is downloaded, and no band is applied from the list.\n\nExample:\n\n  intutic decide models"
}

const modelsSource = "Intutic's published run on 57 registered tool calls, 17 of them to refuse. " +
	"We have not repeated it."

type publishedModel struct {
	ID        string     `json:"id"`
	Tier      string     `json:"tier"`
	Validated bool       `json:"validated"`
	Band      *rule.Band `json:"band"`
	Note      string     `json:"note"`
}

func (c *modelsCmd) Run(a *app) error {
	models := []publishedModel{
		{"qwen3.6-27b", "server", true, &rule.Band{YesAt: 0.51, NoBelow: 0.23},
			"recall 100%, false alarms 0%, escalation 0%; 4-bit, 3.5 s a rule on a laptop"},
		{"kev-9b", "server", true, nil,
			"recall 100%, false alarms 2.5%, escalation 33.3%; 0.45 s a rule, 32 GB, systemone"},
		{"qwen3.5:4b", "laptop", false, nil, "escalation 40.4%"},
		{"qwen3.5:0.8b", "laptop", false, nil, "escalation 84.2%"},
		{"kev-4b", "laptop", false, nil, "one miss"},
		{"kev-0.8b", "laptop", false, nil, "one miss"},
		{"granite-guardian-4.1-8b", "server", false, nil, "escalation 45.6%"},
	}
	if c.JSON {
		return a.printJSON(map[string]any{"laptopValidated": []string{}, "models": models, "source": modelsSource})
	}
	a.say("%s\n", modelsSource)
	for _, m := range models {
		a.say("%s  %-23s  %-6s  %s",
			map[bool]string{true: "✓ passed", false: "✗ failed"}[m.Validated], m.ID, m.Tier, m.Note)
		if m.Band != nil {
			a.say("%43swith the band yes_at %v, no_below %v", "", m.Band.YesAt, m.Band.NoBelow)
		}
	}
	a.say("\nThis says nothing of your rules: any model enforces one only after intutic decide eval passes on " +
		"your labels.")
	return nil
}
