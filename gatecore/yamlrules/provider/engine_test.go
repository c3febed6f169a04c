package provider

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/intutic/engines"

	"example.com/intutic/fixtures/fakeengine"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/rule"
)

var question = engines.Described(rule.Policy, "Is it <bad>?", map[string]string{"yes": "It is.", "no": "It is\nnot."})

func serve(t *testing.T, more string) (*fakeengine.Provider, *Config) {
	server := fakeengine.StartProvider(fakeengine.Answer("yes", 0.75))
	t.Cleanup(server.Close)
	path, err := server.WriteConfig(t.TempDir(), more)
	if err != nil {
		t.Fatal(err)
	}
	c, err := Load(path, false)
	if err != nil {
		t.Fatal(err)
	}
	return server, c
}

func ask(t *testing.T, c *Config) (engines.Reply, error) {
	h := home.Home{Getenv: func(name string) string {
		return map[string]string{fakeengine.TokenVariable: fakeengine.Token}[name]
	}}
	return c.Engine(h, "").Ask(t.Context(), `{"a":1}`, []engines.Question{question})
}

func TestTheRequestIsOneChoiceWithHeadersAndRouting(t *testing.T) {
	server, c := serve(t, "  headers: {X-Title: ours}\n  routing: {allow_fallbacks: false, data_collection: deny}\n")
	reply, err := ask(t, c)
	if err != nil || reply.Answers[rule.Policy].PerOrder[0]["yes"] != 0.75 {
		t.Fatalf("got %+v, %v", reply, err)
	}
	const want = `{"model":"decider","state":{"a":1},"questions":{"policy":{"criteria":{"no":"It ` +
		`is\nnot.","yes":"It is."},` +
		`"instructions":"Is it <bad>?","type":"choice"}},"provider":{"allow_fallbacks":false,"data_collection":"deny"}}`
	if r := server.Take()[0]; r.Body != want || r.Header.Get("X-Title") != "ours" {
		t.Errorf("sent %s with %v", r.Body, r.Header)
	}
	if room := c.Setting(question).MaxState; room != c.MaxRequestBytes-len(want)+len(`{"a":1}`) {
		t.Errorf("the state has room for %d bytes", room)
	}
}

func TestAReplyIsHeldToTheProtocol(t *testing.T) {
	const good = `{"id":"x","model":"m-1","usage":{"tokens":3},"answers":{"policy":{"type":"choice","choice":"yes",` +
		`"confidence":1,"probabilities":{"no":0.25,"yes":0.75}}}}`
	p := Endpoint{Model: "m", ExpectedModel: "m-1", MaxResponseBytes: 1024}
	if _, err := p.answer([]byte(good), question); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{`"m-1"`, `"m"`, Contract},
		{`"id"`, `"extra"`, Contract},
		{`"model"`, `"Model"`, Contract},
		{`"id":"x"`, `"id":"x","id":"y"`, Contract},
		{`}}}}`, `}}}} {}`, Contract},
		{`"tokens":3`, `"truncated":true`, Contract},
		{`"tokens":3`, `"truncated_questions":["policy"]`, Contract},
		{`"type":"choice"`, `"type":"score"`, Contract},
		{`0.25`, `null`, Contract},
		{`"no":0.25,`, ``, OptionSet},
		{`"no"`, `"maybe"`, Probabilities},
		{`0.25`, `0.2501`, Probabilities},
		{`0.25,"yes":0.75`, `-0.5,"yes":1.5`, Probabilities},
		{`"choice":"yes"`, `"choice":"no"`, Probabilities},
	} {
		if _, err := p.answer([]byte(strings.Replace(good, c[0], c[1], 1)), question); err == nil ||
			Reason(err) != c[2] {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func TestATokenFileMustBePrivateAndBare(t *testing.T) {
	server, c := serve(t, "")
	for _, file := range []struct {
		text string
		mode os.FileMode
		sent int
	}{
		{"\ufeff" + fakeengine.Token + "\r\n", 0o600, 1},
		{fakeengine.Token, 0o644, 0},
		{"Bearer " + fakeengine.Token, 0o600, 0},
		{"", 0o600, 0},
	} {
		c.Provider.TokenFile = filepath.Join(t.TempDir(), "token")
		os.WriteFile(c.Provider.TokenFile, []byte(file.text), 0o600)
		os.Chmod(c.Provider.TokenFile, file.mode)
		_, err := ask(t, c)
		if len(server.Take()) != file.sent ||
			file.sent == 0 && (Reason(err) != Initialization || strings.Contains(err.Error(), fakeengine.Token)) {
			t.Errorf("%+v: %v", file, err)
		}
	}
}

func TestAnUntrustedCertificateGetsNothing(t *testing.T) {
	server, c := serve(t, "")
	c.Provider.CAFile = ""
	if _, err := ask(t, c); err == nil || Reason(err) != Failed || len(server.Take()) != 0 {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheConfiguredProxyIsUsedAndItNeverSeesTheToken(t *testing.T) {
	server, c := serve(t, "")
	if client, _ := c.Provider.client(); client.Transport.(*http.Transport).Proxy != nil {
		t.Error("the environment can choose a proxy")
	}
	connects := make(chan *http.Request, 1)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		connects <- r
		near, _, _ := http.NewResponseController(w).Hijack()
		defer near.Close()
		if far, err := net.Dial("tcp", server.Listener.Addr().String()); err == nil {
			defer far.Close()
			io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
			go io.Copy(far, near)
			io.Copy(near, far)
		}
	}))
	c.Provider.ProxyURL = proxy.URL
	if _, err := ask(t, c); err != nil || len(server.Take()) != 1 || len(connects) != 1 {
		t.Fatalf("%d tunnels: %v", len(connects), err)
	}
	if r := <-connects; r.Method != http.MethodConnect || r.Header.Get("Authorization") != "" {
		t.Errorf("the proxy got %s with %v", r.Method, r.Header)
	}
	proxy.Close()
	if _, err := ask(t, c); err == nil || len(server.Take()) != 0 {
		t.Error("a proxy that is down was gone around")
	}
}
