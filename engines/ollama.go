package engines

import (
	"context"
	"fmt"
	"strings"
)

const (
	// ollamaWindow is Ollama's smallest default context, in tokens; a token is at least a byte.
	ollamaWindow = 4096
	// templateBytes allows for what a chat template adds to a prompt.
	templateBytes = 256
)

// mayBeCut reports whether Ollama's /v1 route could shorten the prompt, which it does in silence.
func mayBeCut(prompt string) bool { return len(prompt)+templateBytes > ollamaWindow }

var errMayBeCut = &Error{Code: TooLarge, Cause: "Ollama's /v1 route could cut this prompt without saying so",
	Next: "let the gate reach Ollama's own /api/version and /api/chat"}

// isCloudTag recognises the names that a local Ollama forwards, such as m:cloud and m:120b-cloud.
func isCloudTag(model string) bool {
	_, tag, _ := strings.Cut(strings.ToLower(model), ":")
	return tag == "cloud" || strings.HasSuffix(tag, "-cloud")
}

func forwarded(model string) error {
	return fail(HostRefused, "Ollama forwards the model "+model+" to a cloud",
		"pull a model that runs on your own machine")
}

// ollamaIdentity reads the model's digest from Ollama's list, and refuses a model that
// Ollama would forward to a cloud.
func (l *logprobs) ollamaIdentity(ctx context.Context) (Identity, error) {
	want := strings.ToLower(l.cfg.Model)
	if strings.HasSuffix(want, "-cloud") {
		return Identity{}, forwarded(l.cfg.Model)
	}
	var list struct {
		Models []struct {
			Name, Model, Digest string
			RemoteHost          string `json:"remote_host"`
			RemoteModel         string `json:"remote_model"`
		}
	}
	if err := l.get(ctx, "/api/tags", &list); err != nil {
		return Identity{}, err
	}
	var names []string
	for _, m := range list.Models {
		names = append(names, m.Name)
		if name := strings.ToLower(m.Name); name != want && name != want+":latest" && strings.ToLower(m.Model) != want {
			continue
		}
		if m.RemoteHost != "" || m.RemoteModel != "" {
			return Identity{}, forwarded(l.cfg.Model)
		}
		hex := strings.TrimPrefix(m.Digest, "sha256:")
		if len(hex) != 64 || strings.Trim(hex, "0123456789abcdef") != "" {
			return Identity{}, l.nonsense("/api/tags", "it gives no SHA-256 digest for "+l.cfg.Model)
		}
		return Identity{Model: l.cfg.Model, Digest: "sha256:" + hex, Strong: true}, nil
	}
	next := "run: ollama pull " + l.cfg.Model
	if len(names) > 0 {
		next += ", or configure one that it has: " + l.quote(strings.Join(names, ", "))
	}
	return Identity{}, fail(BadResponse, fmt.Sprintf("Ollama at %s has no model %s", l.cfg.Host(), l.cfg.Model), next)
}

// ollamaChat asks through Ollama's own route. Only there can truncation be switched off: its
// /v1 route cuts a long prompt and answers as if nothing had happened.
func (l *logprobs) ollamaChat(ctx context.Context, prompt string, labels []string) (firstToken, error) {
	request := map[string]any{
		"model": l.cfg.Model, "messages": messages(prompt),
		"stream": false, "think": false, "truncate": false, "shift": false,
		"logprobs": true, "top_logprobs": topCount(labels, 20),
		"options": map[string]int{"temperature": 0, "num_predict": 1},
	}
	var reply struct{ Logprobs []firstToken }
	if err := l.post(ctx, "/api/chat", request, &reply); err != nil || len(reply.Logprobs) == 0 {
		return firstToken{}, err
	}
	return reply.Logprobs[0], nil
}
