package engines_test

import (
	"net/url"
	"strings"
	"testing"

	"example.com/intutic/engines"
)

// The guard judges strings. No test here connects to any of these.
const listedHosts = " GPU.corp.example. , .lab.example,, *.wild.example, port.example:8000, typesafe.ai"

var urlsByReason = map[string][]string{
	"loopback": {"http://127.0.0.1", "HTTPS://LocalHost:65535/v1", "http://127.255.0.1:1", "http://[::1]:80",
		"http://[0:0:0:0:0:0:0:1]"},
	"private": {"http://10.0.4.12:8000/v1/systemone", "http://172.31.255.255", "http://192.168.0.1",
		"http://169.254.1.1", "http://[fc00::1]", "http://gpu.local."},
	"listed": {"https://gpu.corp.example/v1", "https://a.gpu.corp.example", "https://lab.example"},

	"scheme":        {"", "http", "localhost:8000", "ftp://127.0.0.1", " http://127.0.0.1"},
	"credentials":   {"http://user:pw@127.0.0.1", "http://127.0.0.1@other.example"},
	"denylist":      {"https://typesafe.ai", "https://API.typesafe.ai.:443", "https://x.openai.azure.com"},
	"metadata":      {"http://169.254.169.254", "http://[fd00:ec2:0::254]"},
	"decision_path": {"https://gpu.corp.example/x/V1/SystemOne"},
	"bad_url": {"http://", "http://.", "http://:80", "http://127.0.0.1:", "http://127.0.0.1:65536",
		"http://127.0.0.1:8o", "http://127.0.0.1?x",
		"http://other.example#.local", "http://%31.local", "http://löcal.local", "http://a b", "http://[::1",
		"http://[127.0.0.1]", "http://::1", "http://[::1]x"},
	"not_listed": {"http://0.0.0.0", "http://127.1", "http://2130706433", "http://127.0.0.01",
		"http://127.0.0.1.other.example", "http://foo.localhost",
		"http://100.64.0.1", "http://172.15.0.1", "http://[fe80::1]", "http://[::ffff:10.0.0.1]",
		"http://notlab.example", "http://a.wild.example",
		"http://port.example:8000", "http://nottypesafe.ai", "http://local"},
}

func TestTheGuardAdmitsOnlyYourOwnHosts(t *testing.T) {
	for reason, urls := range urlsByReason {
		admitted := reason == "loopback" || reason == "private" || reason == "listed"
		for _, u := range urls {
			if v := engines.GuardHost(u, listedHosts); v.Reason != reason || v.OK != admitted {
				t.Errorf("%q: %+v, want %s", u, v, reason)
			}
		}
	}
}

func TestNoAdapterOpensARefusedHost(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		cfg := engines.Config{URL: "http://gpu.example", Adapter: d.adapter}
		_, err := engines.Open(cfg)
		wantFailure(t, err, engines.NotConfigured, "--model")

		cfg.Model = "m"
		_, err = engines.Open(cfg)
		wantFailure(t, err, engines.HostRefused, "decide engine host refused (not_listed): gpu.example\n")

		cfg.URL = "http://user:s3cret@127.0.0.1"
		_, err = engines.Open(cfg)
		wantFailure(t, err, engines.HostRefused, "decide engine host refused (credentials): <none>\n")
	})
}

func FuzzTheGuardJudgesTheHostThatWouldBeDialled(f *testing.F) {
	for _, urls := range urlsByReason {
		for _, u := range urls {
			f.Add(u)
		}
	}
	f.Fuzz(func(t *testing.T, raw string) {
		v := engines.GuardHost(raw, listedHosts)
		if u, err := url.Parse(raw); v.OK && err == nil &&
			strings.TrimSuffix(strings.ToLower(u.Hostname()), ".") != v.Host {
			t.Fatalf("%q: judged %s, and net/http would dial %s", raw, v.Host, u.Hostname())
		}
	})
}
