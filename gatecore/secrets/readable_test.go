package secrets_test

import "testing"

func TestTheArgumentsOfOrdinaryToolsStayReadable(t *testing.T) {
	for _, input := range []string{
		`{"file_path":"/home/kim/shop/internal/auth/password_reset_test.go","limit":120,"offset":4100}`,
		`{"file_path":"/tmp/build/0b9d6c1e-52f7-4a38-9c44-7e1f20d8ab63/tasks/b7k2m9x.output"}`,
		`{"file_path":"api/token.go","new_string":"token, err := s.Issue(user)","old_string":"token := s.Issue(user)"}`,
		`{"glob":"**/*.ts","path":"web/src","pattern":"apiKey|secret"}`,
		`{"prompt":"What changed?","url":"https://git.example/shop/commit/5d1e7a90c3b24f68e0a7d19c4b3f82e6a5c07d14"}`,
		`{"command":"git diff 5d1e7a9..c40b8f2e -- go.sum && ssh db-2.eu.example uptime","description":"Compare"}`,
	} {
		if logged, sent := logs.JSON(input), records.JSON(input); logged != input || sent != input {
			t.Errorf("the log has %s, and a provider gets %s", logged, sent)
		}
	}
}
