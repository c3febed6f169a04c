package evalrun_test

import (
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/fixtures/fakeengine"
)

func TestOnlyAStrongDigestTakesItsAnswersToAnotherServer(t *testing.T) {
	for digest, verdict := range map[string]string{"": "failed", "sha256:1": "passed"} {
		t.Run(digest, func(t *testing.T) {
			l := newLab(t)
			l.Project.Home = l.Project.Home.With(map[string]string{"INTUTIC_DECIDE_MODEL_DIGEST": digest})
			l.Configure(engines.Settings{})
			path := l.File(easy("a", 5, 15))
			equal(t, "on the first server", l.Checked(path).Verdict(), "passed")
			asked := l.Server.Asked.Load()

			other := fakeengine.Start(except("prod-a", 0.01))
			defer other.Close()
			l.Configure(engines.Settings{URL: other.URL})
			equal(t, "on the second", l.Checked(path).Verdict(), verdict)

			l.Configure(engines.Settings{URL: l.Server.URL})
			equal(t, "on the first again", l.Checked(path).Verdict(), "passed")
			equal(t, "asked of the first", l.Server.Asked.Load(), asked)
		})
	}
}
