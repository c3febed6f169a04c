package engines

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// hosted are decision APIs that are refused even when listed.
var hosted = []string{
	"typesafe.ai", "fastino.ai", "api.openai.com", "openai.azure.com", "services.ai.azure.com",
	"gateway.ai.cloudflare.com", "ai-gateway.vercel.sh", "api.fireworks.ai", "api.perplexity.ai",
	"cloud.databricks.com", "azuredatabricks.net",
}

// metadata are the clouds' instance-metadata addresses: private by range, never a model server.
var metadata = []string{"169.254.169.254", "169.254.170.2", "fd00:ec2::254"}

// HostVerdict is the host guard's judgement of a URL.
type HostVerdict struct {
	OK     bool
	Reason string
	Host   string
}

// GuardHost judges a URL as written, with no DNS look-up. listed is a comma list of names.
func GuardHost(rawURL, listed string) HostVerdict {
	scheme, rest, _ := strings.Cut(rawURL, "://")
	scheme = strings.ToLower(scheme)
	if scheme != "http" && scheme != "https" || scheme == strings.ToLower(rawURL) {
		return HostVerdict{Reason: "scheme"}
	}
	if strings.ContainsFunc(rest, func(r rune) bool {
		return r < 0x21 || r > 0x7E || strings.ContainsRune(`\%?#`, r)
	}) {
		return HostVerdict{Reason: "bad_url"}
	}
	authority, path, _ := strings.Cut(strings.ToLower(rest), "/")
	if strings.Contains(authority, "@") {
		return HostVerdict{Reason: "credentials"}
	}
	host, ok := hostOf(authority)
	if !ok {
		return HostVerdict{Reason: "bad_url"}
	}
	verdict := func(ok bool, reason string) HostVerdict { return HostVerdict{ok, reason, host} }
	within := func(domain string) bool {
		return domain != "" && (host == domain || strings.HasSuffix(host, "."+domain))
	}

	// netip's classes look through IPv4-mapped addresses, which the guard does not admit.
	addr, _ := netip.ParseAddr(host)
	switch {
	case slices.ContainsFunc(hosted, within):
		return verdict(false, "denylist")
	case slices.Contains(metadata, addr.String()):
		return verdict(false, "metadata")
	case host == "localhost" || !addr.Is4In6() && addr.IsLoopback():
		return verdict(true, "loopback")
	case strings.HasSuffix(host, ".local") || !addr.Is4In6() && addr.IsPrivate() ||
		addr.Is4() && addr.IsLinkLocalUnicast():
		return verdict(true, "private")
	case strings.Contains("/"+path, "/v1/decisions") || strings.Contains("/"+path, "/v1/systemone"):
		return verdict(false, "decision_path")
	}
	for entry := range strings.SplitSeq(strings.ToLower(listed), ",") {
		if within(strings.TrimPrefix(strings.TrimSuffix(strings.TrimSpace(entry), "."), ".")) {
			return verdict(true, "listed")
		}
	}
	return verdict(false, "not_listed")
}

// hostOf takes the host from a lower-case authority, without brackets or a trailing dot.
func hostOf(authority string) (host string, ok bool) {
	host = authority
	if i := strings.LastIndexByte(authority, ':'); i > strings.LastIndexByte(authority, ']') {
		port := authority[i+1:]
		if port == "" || strings.Trim(port, "0123456789") != "" || len(port) > 5 || len(port) == 5 && port > "65535" {
			return "", false
		}
		host = authority[:i]
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		host = host[1 : len(host)-1]
		addr, err := netip.ParseAddr(host)
		return host, err == nil && addr.Is6()
	}
	host = strings.TrimSuffix(host, ".")
	return host, host != "" && strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}

// CheckHost returns a HostRefused error unless the guard admits the configured URL.
func (c Config) CheckHost() error {
	v := GuardHost(c.URL, c.ListedHosts)
	if v.OK {
		return nil
	}
	next := "use a model server that you run, on loopback or a private address"
	switch v.Reason {
	case "scheme", "bad_url", "credentials":
		v.Host = "<none>"
		next = "give a URL like http://127.0.0.1:8000, with no credentials, query or fragment"
	case "not_listed":
		next = "if that server is yours, add its name to " + HostsVariable
	}
	return fail(HostRefused, fmt.Sprintf("decide engine host refused (%s): %s", v.Reason, v.Host), next)
}
