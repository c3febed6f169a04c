package engines

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"

	"golang.org/x/sync/errgroup"
)

// logprobs asks a chat model for one token and reads the answer from its log-probabilities.
type logprobs struct {
	*client
	mu     sync.Mutex
	server server
}

// server is what kind of chat server stands behind the URL.
type server int

const (
	unknownServer server = iota
	otherServer
	ollamaServer
)

// recognise finds out once whether the server is Ollama, whatever its port. An outage is an
// error, not "some other server": that would change the digest and drop pinned rules to shadow.
func (l *logprobs) recognise(ctx context.Context) (server, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.server != unknownServer {
		return l.server, nil
	}
	var reply struct{ Version string }
	err := l.get(ctx, "/api/version", &reply)
	if isOutage(err) {
		return unknownServer, err
	}
	if l.server = otherServer; err == nil && reply.Version != "" {
		l.server = ollamaServer
	}
	return l.server, nil
}

// isOutage tells a server that is down or locked from one that merely lacks a route.
func isOutage(err error) bool {
	switch code, status := CodeOf(err), statusOf(err); {
	case code != Upstream:
		return code == Timeout
	case status == http.StatusNotImplemented:
		return false
	default:
		return status == 0 || status >= 500 || status == http.StatusUnauthorized || status == http.StatusTooManyRequests
	}
}

func (l *logprobs) Identify(ctx context.Context) (Identity, error) {
	server, err := l.recognise(ctx)
	if err != nil {
		return Identity{}, err
	}
	if server == ollamaServer || l.cfg.Ollama {
		return l.ollamaIdentity(ctx)
	}
	if l.cfg.Digest != "" {
		return l.named(l.cfg.Model), nil
	}
	// llama.cpp answers to any model name, so only its own list says what is loaded.
	var list struct {
		Data []struct {
			ID      string
			OwnedBy string `json:"owned_by"`
		}
	}
	if err := l.get(ctx, "/v1/models", &list); isOutage(err) {
		return Identity{}, err
	}
	if len(list.Data) == 1 && list.Data[0].OwnedBy == "llamacpp" {
		return l.named(cmp.Or(list.Data[0].ID, l.cfg.Model)), nil
	}
	return l.named(l.cfg.Model), nil
}

func (l *logprobs) Ask(ctx context.Context, state string, questions []Question) (Reply, error) {
	for _, q := range questions {
		if len(q.Options) > len(letters) {
			return Reply{}, fail(TooLarge, fmt.Sprintf("%s has more than %d options", q.Name, len(letters)), "")
		}
	}
	server, err := l.recognise(ctx)
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{Answers: map[string]Answer{}, Identity: l.named(l.cfg.Model)}
	if server == ollamaServer || l.cfg.Ollama {
		// Before any state is sent, because the tag may now name a cloud model.
		if reply.Identity, err = l.ollamaIdentity(ctx); err != nil {
			return Reply{}, err
		}
	}
	complete := l.chatCompletion
	if server == ollamaServer {
		complete = l.ollamaChat
	}

	state = inert(state)
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.cfg.Parallel)
	for _, q := range questions {
		orders := q.Orders()
		perOrder := make([]map[string]float64, len(orders))
		for k, order := range orders {
			group.Go(func() error {
				suffix, labels := Suffix(q, order)
				got, err := complete(ctx, state+suffix, labels)
				if err != nil {
					return err
				}
				shares, err := got.shares(labels)
				if err != nil {
					return err
				}
				mu.Lock()
				defer mu.Unlock()
				if got.loaded != "" && !reply.Identity.Strong {
					reply.Identity = l.named(got.loaded)
				}
				if !q.IsChoice() {
					reply.Answers[q.Name] = Answer{P: shares[0]}
					return nil
				}
				perOrder[k] = byOption(order, shares)
				reply.Answers[q.Name] = Answer{PerOrder: perOrder}
				return nil
			})
		}
	}
	if err := group.Wait(); err != nil {
		return Reply{}, err
	}
	return reply, nil
}

func byOption(order []string, shares []float64) map[string]float64 {
	m := make(map[string]float64, len(order))
	for i, option := range order {
		m[option] = shares[i]
	}
	return m
}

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
	if l.cfg.Ollama && len(prompt)+templateBytes > ollamaWindow {
		return firstToken{}, fail(TooLarge, "Ollama's /v1 route could cut this prompt without saying so",
			"let the gate reach Ollama's own /api/version and /api/chat")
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
		Model   string
		Error   any
		Timings any // only llama.cpp sends it
		Choices []struct {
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
	var first firstToken
	if len(reply.Choices) > 0 && len(reply.Choices[0].Logprobs.Content) > 0 {
		first = reply.Choices[0].Logprobs.Content[0]
	}
	if reply.Timings != nil {
		first.loaded = reply.Model
	}
	return first, nil
}
