package store

// Setting reads a remembered value, or "".
func (s *Store) Setting(key string) (string, error) {
	values, err := query(s, column[string], `SELECT value FROM settings WHERE key = ?`, key)
	if len(values) == 0 {
		return "", err
	}
	return values[0], nil
}

// Set remembers a value.
func (s *Store) Set(key, value string) error {
	return s.write(func(t *tx) { t.exec(`INSERT OR REPLACE INTO settings VALUES (?, ?)`, key, value) })
}
