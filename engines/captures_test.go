package engines_test

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"example.com/intutic/engines"
	"example.com/intutic/fixtures/shared"
	"example.com/intutic/gatecore/base/canon"
)

type capture struct {
	Request struct{ Path string }
	Status  int
	Body    json.RawMessage
}

func readCapture(t *testing.T, name string) (c capture) {
	t.Helper()
	if err := json.Unmarshal(shared.Read(t, "vectors/servers/"+name+".json"), &c); err != nil {
		t.Fatal(err)
	}
	var text string
	if json.Unmarshal(c.Body, &text) == nil {
		c.Body = []byte(text)
	}
	return c
}

// captured says how each real server's reply to a yes/no question must be read. The
// probabilities are the yes spellings' share, worked out apart from this package.
var captured = map[string]struct {
	p     float64
	code  engines.Code
	words string
}{
	"llamacpp-ok":                {p: 0.770},
	"llamacpp-cached":            {p: 0.770},
	"llamacpp-stop-blanks-token": {p: 0.770},
	"llamacpp-wrong-model":       {p: 0.770},
	"llamacpp-top20":             {p: 0.760},
	"llamacpp-underflow":         {p: 1},
	"llamacpp-eos-first":         {0, engines.NoLogprobs, `began with ""`},
	"llamacpp-think-first":       {0, engines.NoLogprobs, `began with "<think>"`},
	"llamacpp-null-logprob":      {0, engines.NoLogprobs, "null"},
	"llamacpp-no-logprobs":       {0, engines.NoLogprobs, "no top_logprobs"},
	"llamacpp-post-sampling":     {0, engines.NoLogprobs, "no top_logprobs"},
	"llamacpp-overflow-400":      {0, engines.TooLarge, "6019 tokens"},
	"llamacpp-401":               {0, engines.Upstream, engines.APIKeyVariable},
	"llamacpp-bad-json-500":      {0, engines.Upstream, "parse error"},
	"llamacpp-loading-503":       {0, engines.Upstream, "503: Loading model"},
	"llamacpp-systemone-404":     {0, engines.Upstream, "--adapter"},
	"ollama-ok":                  {p: 0.770},
	"ollama-top20":               {p: 0.760},
	"ollama-native-ok":           {p: 0.796},
	"ollama-certain":             {p: 1},
	"ollama-truncated-200":       {0, engines.TooLarge, "could cut"},
	"ollama-dropped-message-200": {0, engines.TooLarge, "could cut"},
	"ollama-native-overflow-400": {0, engines.TooLarge, "context length"},
	"ollama-eos-first":           {0, engines.NoLogprobs, "no top_logprobs"},
	"ollama-think-first":         {0, engines.NoLogprobs, "thinking off"},
	"ollama-think-despite-none":  {0, engines.NoLogprobs, `began with "<think>"`},
	"ollama-no-top-logprobs":     {0, engines.NoLogprobs, "no top_logprobs"},
	"ollama-busy-503":            {0, engines.Upstream, "server busy"},
	"ollama-nan-500":             {0, engines.Upstream, "NaN"},
	"ollama-runner-crash-500":    {0, engines.Upstream, "runner process has terminated"},
	"ollama-no-thinking-400":     {0, engines.Upstream, "does not support thinking"},
	"ollama-top21-400":           {0, engines.Upstream, "between 0 and 20"},
	"ollama-unknown-model-404":   {0, engines.Upstream, "--model"},
	"ollama-systemone-404":       {0, engines.Upstream, "404: 404 page not found"},
}

// listed gives the digest that each captured listing yields for the model "TINY". No adapter
// asks for /props or /api/ps, so a server that offers only those is known by name.
var listed = map[string]string{
	"ollama-tags":     "sha256:a2d793339299f95f471681ca17a02ec3cecb2cb4838800291a55925a1aa65ba8",
	"llamacpp-models": "id:tiny.gguf",
	"ollama-models":   "id:TINY",
	"llamacpp-props":  "id:TINY",
	"ollama-ps":       "id:TINY",
}

func TestEveryCaptureIsReadRightly(t *testing.T) {
	files, err := os.ReadDir(shared.Path(t, "vectors/servers"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".json")
		t.Run(name, func(t *testing.T) {
			if digest, ok := listed[name]; ok {
				checkListing(t, readCapture(t, name), digest)
			} else {
				checkAnswer(t, name)
			}
		})
	}
}

func checkListing(t *testing.T, c capture, digest string) {
	d := chat
	d.probes = map[string]string{c.Request.Path: string(c.Body)}
	if c.Request.Path == "/api/tags" {
		d.probes["/api/version"] = ollama.probes["/api/version"]
	}
	id, err := d.open(t, d.serve(t, answering).URL, "MODEL", "TINY").Identify(t.Context())
	if err != nil || id.Digest != digest || id.Strong != strings.HasPrefix(digest, "sha256:") {
		t.Error(id, err)
	}
}

func checkAnswer(t *testing.T, name string) {
	c := readCapture(t, name)
	want, ok := captured[name]
	if !ok {
		t.Fatal("this capture has no expectation")
	}
	d := map[string]dialect{chat.path: chat, ollama.path: ollama, systemOne.path: systemOne}[c.Request.Path]
	state := "ls"
	if want.code == engines.TooLarge {
		state = strings.Repeat("x", 6000) // as in the captured request
	}
	reply, err := d.open(t, d.serve(t, always(c.Status, string(c.Body))).URL).Ask(t.Context(), state, yesNo)
	if want.code != "" {
		wantFailure(t, err, want.code, want.words)
		return
	}
	if p := reply.Answers["deletes"].P; err != nil || math.Abs(p-want.p) > 0.001 {
		t.Errorf("got %v, %v; want %v", p, err, want.p)
	}
	body, _ := canon.Parse(c.Body)
	if loaded := at(body, "model"); strings.HasPrefix(name, "llamacpp") &&
		reply.Identity.Digest != "id:"+loaded.(string) {
		t.Errorf("%s answered, and the digest is %s", loaded, reply.Identity.Digest)
	}
}
