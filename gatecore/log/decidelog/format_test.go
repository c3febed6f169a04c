package decidelog_test

import (
	"testing"

	"example.com/intutic/gatecore/log/decidelog"
)

// Other programs read the log, so its fields keep their names, their order and their nulls.
func TestALineIsWrittenBackByteForByte(t *testing.T) {
	const (
		head = `{"v":1,"event":"decide.decision","at":"2026-05-04T03:02:01.000Z","harness":"goose","workspaceId":"",` +
			`"sessionId":"night","tool":"shell","lane":null,"revertRate":null,`
		excerpt = `"argsExcerpt":"{\"command\":\"make <ü> && ls\"}",`

		answered = head + `"stateHash":"sha256:01",` + excerpt +
			`"engine":{"adapter":"logprobs","host":"127.0.0.1:9","model":"m","digest":"id:m",` +
			`"digestStrength":"weak","canary":"ok"},"budgetMs":900,"latencyMs":12,"outcome":"escalate",` +
			`"code":"DECIDE_ESCALATED","rules":[{"ref":"local:ops.md#build","ruleHash":"02","rollout":"enforce",` +
			`"effective":"enforce","why":null,"stateHash":"sha256:01","modelDigest":"id:m","answers":{"builds":` +
			`{"type":"yes_no","p":0.4,"pRaw":0.4,"value":"U","band":[0.1,0.9]}},"when":"U","outcome":"escalate",` +
			`"escalate":"review","error":null}],"skipped":["local:ops.md#fifth"]}`

		unanswered = head + `"stateHash":null,` + excerpt +
			`"engine":{"adapter":"","host":"","model":null,"digest":null,"digestStrength":null,"canary":null},` +
			`"budgetMs":900,"latencyMs":0,"outcome":"allow","code":null,"rules":[{"ref":"local:ops.md#build",` +
			`"ruleHash":"02","rollout":"shadow","effective":"shadow","why":"no-pins","stateHash":null,` +
			`"modelDigest":null,"answers":null,"when":null,"outcome":"unavailable","escalate":"ask",` +
			`"error":"not_configured"}],"skipped":[]}`
	)
	for _, line := range []string{answered + "\n", unanswered + "\n"} {
		d, err := decidelog.ParseDecision([]byte(line))
		must(t, err)
		if again, _ := written(t, d); string(again) != line {
			t.Errorf("got  %swant %s", again, line)
		}
	}
}
