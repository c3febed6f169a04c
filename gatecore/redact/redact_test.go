package redact_test

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/redact"
)

// In each text, what stands between « and » must go and the rest must stay.
var texts = []string{
	"aws s3 ls # «AKIA" + strings.Repeat("A", 16) + "»",
	"«sk-ant-" + strings.Repeat("a", 24) + "» «sk_live_" + strings.Repeat("a", 24) + "» «ghp_" + strings.Repeat("a", 36) + "» «vk_" + strings.Repeat("a", 32) + "»",
	"echo '«-----BEGIN RSA PRIVATE KEY-----\nbody\n-----END RSA PRIVATE KEY-----»' > id",
	"«-----BEGIN PRIVATE KEY-----\nbody that is cut»",
	"psql postgres://app:«hunter2»@localhost/app",
	"psql postgres://app:«hunter2»@db.prod/app",
	"PGPASSWORD=«hunter2» psql -h db.prod",
	`export API_KEY=«"two words"»; run --token «abc» --verbose`,
	`curl -H "Authorization: Bearer «abcdef123456»" -u me:«hunter2» https://api.example.com`,
	"mysql -h db -p«hunter2» shop",
	"mail «bob»@example.com < report",
	"x\n«bob»@example.com",
	"«4111 1111 1111 1111», «DE89 3704 0044 0532 0130 00», «078-05-1120», «+44 20 7946 0958», «(415) 555-2671»",
	"ssh root@db.prod; git clone git@github.com:a/b; npm i left-pad@1.3.0",
	"PGPASSWORD=$SECRET psql; mysql -p shop; gh auth --with-token --quiet",
	"date -d @1792486800000; git show 4111111111111112; task-runner-with-a-very-long-name",
}

var unmarked = strings.NewReplacer("«", "", "»", "")

func TestSecretsGoAndHostsStay(t *testing.T) {
	for _, text := range texts {
		want := ""
		for part := range strings.SplitSeq(text, "»") {
			kept, _, secret := strings.Cut(part, "«")
			if want += kept; secret {
				want += redact.Mark
			}
		}
		if got := redact.Text(unmarked.Replace(text)); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func parse(t *testing.T, text string) any {
	v, err := canon.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestKeysAndNumbersAreRedactedAsWellAsStrings(t *testing.T) {
	for text, want := range map[string]string{
		`{"db":{"Pass-Word":"x","api_key":["a"]},"token":""}`:     `{"db":{"Pass-Word":"[REDACTED]","api_key":["[REDACTED]"]},"token":""}`,
		`{"card":4111111111111111,"password":1234}`:               `{"card":"[REDACTED]","password":"[REDACTED]"}`,
		`{"max_tokens":5,"ok":true,"ts":1792486800000}`:           `{"max_tokens":5,"ok":true,"ts":1792486800000}`,
		`{"ann@a.org":1,"bob@a.org":2}`:                           `{"[REDACTED]@a.org":1,"[REDACTED]@a.org 2":2}`,
		`{"the-engine-key":"use the-engine-key","value":"EMPTY"}`: `{"[REDACTED]":"use [REDACTED]","value":"EMPTY"}`,
	} {
		if got, redacted, cut := redact.Excerpt(parse(t, text), 2048, "the-engine-key", "EMPTY", ""); got != want || redacted != (text != want) || cut {
			t.Errorf("%s: got %s, redacted %v, cut %v", text, got, redacted, cut)
		}
	}
}

func TestAFilesContentDoesNotPushOutItsPath(t *testing.T) {
	got, _, cut := redact.Excerpt(canon.Object{}.With("content", strings.Repeat("é\n", 1<<18)).With("file_path", "/etc/hosts"), 2048)
	if path, _ := parse(t, got).(canon.Object).Text("file_path"); path != "/etc/hosts" || !cut || len(got) > 2048 || len(got) < 2040 {
		t.Errorf("got %d bytes: %s", len(got), got)
	}
}

func TestASecretAcrossTheCutLeavesNoStart(t *testing.T) {
	if got, _, _ := redact.Excerpt(strings.Repeat("x ", 40)+"ghp_"+strings.Repeat("a", 36), 100); strings.Contains(got, "ghp_") {
		t.Errorf("got %s", got)
	}
}

func FuzzExcerpt(f *testing.F) {
	for _, text := range texts {
		f.Add(unmarked.Replace(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		v := canon.Object{}.With("command", strings.ToValidUTF8(text, "?"))
		got, redacted, cut := redact.Excerpt(v, 128)
		if len(got) > 128 || !json.Valid([]byte(got)) || !redacted && !cut && got != canon.String(v) {
			t.Errorf("got %q, redacted %v, cut %v", got, redacted, cut)
		}
	})
}
