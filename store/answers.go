package store

import (
	"encoding/json"
	"time"

	"example.com/intutic/engines"
)

// Answers looks up cached answers that were given at or after since. Keys are in hex.
func (s *Store) Answers(keys []string, since int64) (map[string]engines.Answer, error) {
	type row struct{ key, answer string }
	rows, err := query(s, func(r *row) []any { return []any{&r.key, &r.answer} },
		`SELECT k.value, a.answer FROM json_each(?) k CROSS JOIN answers a ON a.key = unhex(k.value) WHERE a.at >= ?`,
		list(keys), since)
	answers := make(map[string]engines.Answer, len(rows))
	for _, r := range rows {
		var a engines.Answer
		if json.Unmarshal([]byte(r.answer), &a) == nil {
			answers[r.key] = a
		}
	}
	return answers, err
}

// SaveAnswers caches answers in place of any with the same keys.
func (s *Store) SaveAnswers(answers map[string]engines.Answer) error {
	if len(answers) == 0 {
		return nil
	}
	text, err := json.Marshal(answers)
	if err != nil {
		return err
	}
	return s.write(func(t *tx) {
		t.exec(`INSERT OR REPLACE INTO answers SELECT unhex(key), value, ? FROM json_each(?)`, time.Now().UnixMilli(),
			string(text))
	})
}
