package engines

// Way names how questions are put to the model. Evidence gathered one way does not hold for another.
func (c Config) Way() string {
	if c.Structured {
		return c.Adapter + "+structured"
	}
	return c.Adapter
}
