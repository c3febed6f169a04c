package provider

import (
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"example.com/intutic/gatecore/yamlrules/yamlfile"
)

const (
	letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	digits  = "0123456789"
)

func (p Endpoint) check(d *yamlfile.Doc) {
	d.Need(p.Protocol == Protocol, "provider.protocol", Protocol)
	// These two messages leave the value out, since it may hold a password.
	if u := plainURL(p.URL); u == nil || u.Scheme != "https" {
		d.Fail("provider.endpoint", "provider.endpoint must be an https:// URL with no user, query or fragment",
			"correct it; for a model on this machine, pass --decision-engine local")
	}
	if u := plainURL(p.ProxyURL); p.ProxyURL != "" &&
		(u == nil || u.Scheme != "https" && u.Scheme != "http" || len(u.Path) > 1 || len(p.ProxyURL) > 2048) {
		d.Fail("provider.proxy_url", "provider.proxy_url must be http:// or https://, a host and a port",
			"remove any user, path or query")
	}
	d.Need(strings.TrimSpace(p.Model) != "" && len(p.Model) <= 256, "provider.model",
		"the model's id, in at most 256 bytes")
	d.Need(len(p.ExpectedModel) <= 256, "provider.expected_model", "the id that replies give, in at most 256 bytes")
	if (p.TokenEnv == "") == (p.TokenFile == "") {
		d.Fail("provider.token_file", "provider needs exactly one of token_env and token_file",
			"name a variable or a file that holds the token")
	}
	if p.TokenEnv != "" &&
		(strings.Trim(p.TokenEnv, letters+digits+"_") != "" || strings.Contains(digits, p.TokenEnv[:1])) {
		d.Fail("provider.token_env", "provider.token_env is not the name of a variable",
			"write the name alone, with no $, and never the token")
	}
	d.Need(p.TokenFile == "" || isCleanPath(p.TokenFile), "provider.token_file",
		"an absolute path with no . or .. in it")
	d.Need(p.CAFile == "" || isCleanPath(p.CAFile), "provider.ca_file", "an absolute path with no . or .. in it")
	d.Between(p.MaxResponseBytes, "provider.max_response_bytes", 1<<10, 1<<20)
	d.Need(p.Routing == nil || p.Routing.DataCollection == "allow" || p.Routing.DataCollection == "deny",
		"provider.routing.data_collection", "allow or deny")
	p.checkHeaders(d)
}

func (p Endpoint) checkHeaders(d *yamlfile.Doc) {
	size, seen := 0, map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(p.Headers)) {
		key, folded, value := "provider.headers."+name, strings.ToLower(name), p.Headers[name]
		switch {
		case name == "" || strings.Trim(name, letters+digits+"!#$%&'*+-.^_`|~") != "" ||
			strings.ContainsFunc(value, isControl):
			d.Fail(key, "the header "+name+" is not valid in HTTP",
				"give it a name without spaces, and a value on one line")
		case seen[folded]:
			d.Fail(key, "the header "+name+" is given twice", "names are the same in any case: keep one")
		case isReserved(folded):
			d.Fail(key, "the header "+name+" belongs to authentication or transport",
				"remove it; the token comes from token_env or token_file")
		}
		size, seen[folded] = size+len(name)+len(value), true
	}
	d.Need(len(p.Headers) <= 32 && size <= 8<<10, "provider.headers", "at most 32 headers, of 8192 bytes in all")
}

func isReserved(header string) bool {
	exact := "host connection keep-alive te trailer transfer-encoding upgrade expect accept-encoding forwarded " +
		"idempotency-key x-idempotency-key"
	return slices.Contains(strings.Fields(exact), header) || strings.HasPrefix(header, "content-") ||
		strings.HasPrefix(header, "proxy-") ||
		slices.ContainsFunc([]string{"authoriz", "authentic", "cookie", "api-key", "apikey", "-token", "secret"},
			func(word string) bool { return strings.Contains(header, word) })
}

func isControl(r rune) bool { return r < ' ' || r == 0x7F }

func isCleanPath(path string) bool { return filepath.IsAbs(path) && filepath.Clean(path) == path }

// plainURL is nil for anything but a scheme, a host and a path.
func plainURL(text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil || strings.ContainsAny(text, "?#") {
		return nil
	}
	return u
}
