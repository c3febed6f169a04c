package secrets

import "strings"

// webhooks are the addresses whose path is the credential, each with the number of segments that
// come between it and the secret.
var webhooks = [...]struct {
	address string
	skip    int
}{
	{"hooks.slack.com/", 3}, {"discord.com/api/webhooks/", 1}, {"discordapp.com/api/webhooks/", 1},
	{"/IncomingWebhook/", 0}, {"api.telegram.org/bot", 0}, {"hooks.zapier.com/hooks/catch/", 1},
	{"maker.ifttt.com/trigger/", 3}, {"hc-ping.com/", 0}, {".infura.io/v3/", 0}, {".alchemy.com/v2/", 0},
}

const urlEnds = " \t\r\n\"'`<>\\"

// inURLs finds the secrets in addresses. Those in a query are pairs like any other.
func inURLs(s string) (found []span) {
	if !strings.Contains(s, "/") && !strings.Contains(s, "@") {
		return nil
	}
	for i := range indexes(s, "://") {
		found = append(found, inUser(s, i+len("://"))...)
	}
	for _, hook := range webhooks {
		done := 0
		for i := range indexes(s, hook.address) {
			if i < done {
				continue
			}
			from := i + len(hook.address)
			done = until(s, from, urlEnds+"?);")
			for range hook.skip {
				from = min(done, until(s[:done], from, "/")+1)
			}
			to := until(s[:done], from, "/")
			if isLiteral(s[from:to]) {
				found = append(found, span{from: from, to: to})
			}
		}
	}
	return append(found, inBareLogins(s)...)
}

// inUser reads what comes before the host of a URL: user:password, or a token alone.
func inUser(s string, from int) []span {
	authority := s[from:until(s, from, urlEnds+"/")]
	end := strings.LastIndexByte(authority, '@')
	if end < 0 {
		// A generated password may hold a slash that nobody escaped. A port is no password.
		_, port, _ := strings.Cut(authority, ":")
		if !isAlnum(at(port, 0)) || all(port[:until(port, 0, "?#,;)")], isDigit) {
			return nil
		}
		window := s[from:min(len(s), from+2*maxName)]
		end = strings.IndexByte(window[:until(window, 0, urlEnds)], '@')
	}
	if end < 0 {
		return nil
	}
	user, secret, _ := strings.Cut(s[from:from+end], ":")
	switch {
	case len(user) >= 20 && looksSecret(user) && (secret == "" || secret == "x-oauth-basic"):
		return []span{{from: from, to: from + len(user)}}
	case isLiteral(secret):
		return []span{{from: from + len(user) + 1, to: from + end, inURL: true}}
	}
	return nil
}

// inBareLogins reads the connection strings that have no scheme: Go's user:password@tcp(host), and
// Oracle's jdbc:oracle:thin:user/password@host.
func inBareLogins(s string) (found []span) {
	if !strings.Contains(s, "@") {
		return nil
	}
	for from, to := range runs(s, func(c byte) bool { return !among(c, urlEnds) }) {
		text := s[from:to]
		end := max(strings.Index(text, "@tcp("), strings.Index(text, "@unix("))
		start := strings.IndexByte(text, ':') + 1
		if strings.Contains(text, "jdbc:oracle:") {
			start, end = strings.IndexByte(text, '/')+1, strings.LastIndexByte(text, '@')
		}
		if 0 < start && start < end && text[start] != '/' && isLiteral(text[start:end]) {
			found = append(found, span{from: from + start, to: from + end})
		}
	}
	return found
}
