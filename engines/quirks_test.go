package engines_test

import (
	"strings"
	"testing"

	"example.com/intutic/engines"
)

// with adds members to the JSON object of a reply.
func with(members, reply string) string { return "{" + members + "," + reply[1:] }

func TestLlamaCppIsKnownByTheModelThatItLoaded(t *testing.T) {
	for owner, want := range map[string]string{"llamacpp": "id:loaded.gguf", "vllm": "id:m"} {
		d := chat.listing("/v1/models", `{"data":[{"id":"loaded.gguf","owned_by":"`+owner+`"}]}`)
		id, err := d.open(t, d.serve(t, answering).URL).Identify(t.Context())
		if err != nil || id.Digest != want || id.Strong || id.Provisional {
			t.Errorf("listed by %s: %+v, %v", owner, id, err)
		}
	}
	for members, want := range map[string]string{
		`"model":"swapped.gguf","timings":{}`: "id:swapped.gguf",
		`"model":"an-alias"`:                  "id:m",
	} {
		reply, err := chat.ask(t, always(200, with(members, tokens("yes", 0.6, "no", 0.4))), yesNo)
		if err != nil || reply.Identity.Digest != want {
			t.Errorf("answered with %s: %+v, %v", members, reply.Identity, err)
		}
	}
}

func TestAServersVersionOfItsModelIsPartOfAWeakDigest(t *testing.T) {
	reply, err := systemOne.ask(t, always(200, noul(`,"model":"judge","version":"7"`)), yesNo)
	if err != nil || reply.Identity.Digest != "id:judge@7" || reply.Identity.Strength() != "weak" {
		t.Errorf("got %+v, %v", reply.Identity, err)
	}
}

func TestOllamaBehindAProxyIsNotTrustedWithALongPrompt(t *testing.T) {
	body := with(`"system_fingerprint":"fp_ollama"`, tokens("no", 0.9, "yes", 0.1))
	engine := chat.open(t, chat.serve(t, always(200, body)).URL)
	if _, err := engine.Ask(t.Context(), "ls", yesNo); err != nil {
		t.Error(err)
	}
	if _, err := engine.Ask(t.Context(), strings.Repeat("ls; ", 2000), yesNo); engines.CodeOf(err) != engines.TooLarge {
		t.Errorf("got %v", err)
	}
}

func TestAReplyThatIsNoAnswerSaysWhy(t *testing.T) {
	const nullLogprob = `{"choices":[{"logprobs":{"content":[{"top_logprobs":[{"token":"no","logprob":null}]}]}}]}`
	for _, c := range []struct {
		dialect dialect
		status  int
		body    string
		code    engines.Code
		cause   string
	}{
		{chat, 200, tokens("<think>", 0.7, "no", 0.2, "yes", 0.1), engines.NoLogprobs, `began with "<think>"`},
		{chat, 200, tokens("", 0.8, "no", 0.2), engines.NoLogprobs, `began with ""`},
		{chat, 200, tokens(), engines.NoLogprobs, "no top_logprobs"},
		{chat, 200, nullLogprob, engines.NoLogprobs, "null"},
		{ollama, 200, `{"done":true}`, engines.NoLogprobs, "no top_logprobs"},
		{chat, 400, `{"error":{"message":"too long for the context size"}}`, engines.TooLarge, "too long"},
		{ollama, 400, `{"error":"past the context length"}`, engines.TooLarge, "context length"},
		{ollama, 500, `{"error":"the runner stopped"}`, engines.Upstream, "500: the runner stopped"},
		{systemOne, 404, "no such page", engines.Upstream, "404: no such page"},
	} {
		_, err := c.dialect.ask(t, always(c.status, c.body), yesNo)
		if engines.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s, %s: got %v", c.dialect.name, c.body, err)
		}
	}
}
