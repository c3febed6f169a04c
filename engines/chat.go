package engines

import (
	"context"
	"fmt"
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func messages(prompt string) []message { return []message{{"system", prompt}, {"user", "Answer:"}} }

// topCount is how many candidates to ask for: 5 for yes/no, and for a choice the server's most.
func topCount(labels []string, most int) int {
	if labels[0] == "yes" {
		return 5
	}
	return most
}

// chatCompletion asks through the OpenAI-style route.
func (l *logprobs) chatCompletion(ctx context.Context, prompt string, labels []string) (firstToken, error) {
	if l.cfg.Ollama && mayBeCut(prompt) {
		return firstToken{}, errMayBeCut
	}
	// mlx-lm drops the connection past 11 candidates.
	request := map[string]any{
		"model": l.cfg.Model, "messages": messages(prompt), "temperature": 0, "max_tokens": 1,
		"logprobs": true, "top_logprobs": topCount(labels, max(11, len(labels))),
		"chat_template_kwargs": map[string]bool{"enable_thinking": false}, "reasoning_effort": "none",
	}
	if l.cfg.Structured {
		request["structured_outputs"] = map[string]any{"choice": labels}
	}
	var reply struct {
		Model       string
		Error       any
		Timings     any // only llama.cpp sends it
		Fingerprint any `json:"system_fingerprint"`
		Choices     []struct {
			Logprobs struct{ Content []firstToken }
		}
	}
	const path = "/v1/chat/completions"
	if err := l.post(ctx, path, request, &reply); err != nil {
		return firstToken{}, err
	}
	if reply.Error != nil {
		return firstToken{}, l.nonsense(path, "it answered with an error: "+l.quote(fmt.Sprint(reply.Error)))
	}
	// A proxy may hide Ollama's own routes; its replies still give it away.
	if reply.Fingerprint == "fp_ollama" && mayBeCut(prompt) {
		return firstToken{}, errMayBeCut
	}
	var first firstToken
	if len(reply.Choices) > 0 && len(reply.Choices[0].Logprobs.Content) > 0 {
		first = reply.Choices[0].Logprobs.Content[0]
	}
	if reply.Timings != nil {
		first.loaded = reply.Model
	}
	return first, nil
}
