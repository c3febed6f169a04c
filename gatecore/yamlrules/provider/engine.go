package provider

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/gatecore/secrets"
)

// Why a provider gave no answer, in the words of an assessment.
const (
	Initialization = "provider_initialization"
	Failed         = "provider_error"
	RateLimited    = "rate_limited"
	Contract       = "provider_contract"
	OptionSet      = "option_set"
	Probabilities  = "probabilities"
)

// Parallel is how many requests are in flight at once.
const Parallel = 2

const maxTokenBytes = 4096

// invalid is a reply that breaks the protocol in the way that reason names.
type invalid struct {
	reason string
	err    *engines.Error
}

func (e invalid) Error() string { return e.err.Error() }
func (e invalid) Unwrap() error { return e.err }

// Reason classifies any engine's failure, other than a timeout or a state that is too large.
func Reason(err error) string {
	if bad, ok := errors.AsType[invalid](err); ok {
		return bad.reason
	}
	if e, ok := errors.AsType[*engines.Error](err); ok && e.Status == http.StatusTooManyRequests {
		return RateLimited
	}
	switch engines.CodeOf(err) {
	case engines.NotConfigured, engines.HostRefused:
		return Initialization
	case engines.BadResponse, engines.NoLogprobs:
		return Contract
	}
	return Failed
}

// engine is a provider. Its errors never quote a reply, which could echo the token or the state.
type engine struct {
	Endpoint
	timeout time.Duration
	// hide takes our own keys out of a state, since a rule, which masks the rest, does not know them.
	hide    func(state string) string
	slots   chan struct{}
	connect func() (connection, error)
}

type connection struct {
	client *http.Client
	token  string
}

// Engine returns what answers the rule with that id: the provider, or this machine's engine. It
// reads the token and contacts anyone only when asked a question.
func (c *Config) Engine(h home.Home, ruleID string) engines.Engine {
	if c.Local {
		return h.Engine(ruleID)
	}
	e := &engine{Endpoint: c.Provider, timeout: c.Timeout(), slots: make(chan struct{}, Parallel)}
	e.hide = func(state string) string {
		if c.Raw() {
			return state
		}
		return secrets.ForRecords(c.Keys(h)...).Known(state)
	}
	e.connect = sync.OnceValues(func() (conn connection, err error) {
		conn.token, err = e.token(h)
		if err == nil {
			conn.client, err = e.client()
		}
		if err != nil {
			return conn, &engines.Error{Code: engines.NotConfigured, Cause: err.Error(), Next: advice.Of(err).Next()}
		}
		return conn, nil
	})
	return e
}

// Keys are the engine's key and the provider's token, as far as the environment holds them.
func (c *Config) Keys(h home.Home) []string {
	return []string{h.Env(engines.APIKeyVariable), h.Env(c.Provider.TokenEnv)}
}

func (p Endpoint) token(h home.Home) (string, error) {
	token, place := h.Env(p.TokenEnv), "the variable "+p.TokenEnv
	if p.TokenFile != "" {
		data, err := home.ReadProtected(p.TokenFile, maxTokenBytes, home.FromAnyone)
		if err == nil {
			data, err = io.ReadAll(home.Text(bytes.NewReader(data)))
		}
		if err != nil {
			return "", err
		}
		token, place = string(data), p.TokenFile
	}
	switch bare := strings.TrimSpace(token); {
	case bare == "":
		return "", advice.Errorf("%s holds no token", place).
			Next("put the provider's token there, where the process that starts the agent sees it")
	case len(token) > maxTokenBytes || strings.ContainsFunc(bare, func(r rune) bool {
		return r <= ' ' || r > '~' || r == '"'
	}):
		return "", advice.Errorf("%s does not hold a bare token", place).
			Next("put the token there alone, in at most %d bytes", maxTokenBytes)
	default:
		return bare, nil
	}
}

func (p Endpoint) client() (*http.Client, error) {
	// Every request has a connection of its own, since Go may repeat one on a connection that it reused.
	transport := &http.Transport{TLSClientConfig: &tls.Config{MinVersion: tls.VersionTLS12}, DisableKeepAlives: true}
	if p.ProxyURL != "" {
		transport.Proxy = http.ProxyURL(plainURL(p.ProxyURL))
	}
	if p.CAFile != "" {
		pem, err := home.ReadProtected(p.CAFile, 1<<20, home.FromWriting)
		if err != nil {
			return nil, err
		}
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, advice.Errorf("cannot read the system's certificates: %w", err).Next("install them")
		}
		if !roots.AppendCertsFromPEM(pem) {
			return nil, advice.Errorf("%s holds no PEM certificate", p.CAFile).Next("correct provider.ca_file")
		}
		transport.TLSClientConfig.RootCAs = roots
	}
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}}, nil
}

func (e *engine) Config() engines.Config {
	return engines.Config{URL: e.URL, Adapter: Protocol, Model: e.Model, Timeout: e.timeout, Parallel: Parallel}
}

// Identify gives a weak identity: a provider may put other weights behind the same name.
func (e *engine) Identify(context.Context) (engines.Identity, error) {
	return engines.Identity{Model: e.returnedModel(), Digest: "id:" + e.Config().Host() + "/" + e.returnedModel()}, nil
}

// Ask sends each question alone, since questions in one request sway each other's answers.
func (e *engine) Ask(ctx context.Context, state string, questions []engines.Question) (engines.Reply, error) {
	reply := engines.Reply{Answers: map[string]engines.Answer{}}
	reply.Identity, _ = e.Identify(ctx)
	for _, q := range questions {
		body, err := e.post(ctx, e.request(e.hide(state), q))
		if err == nil {
			reply.Answers[q.Name], err = e.answer(body, q)
		}
		if err != nil {
			return engines.Reply{}, err
		}
	}
	return reply, nil
}

func (e *engine) post(ctx context.Context, body []byte) ([]byte, error) {
	conn, err := e.connect()
	if err != nil {
		return nil, err
	}
	select {
	case e.slots <- struct{}{}:
		defer func() { <-e.slots }()
	case <-ctx.Done():
		return nil, e.unreachable(ctx, nil)
	}
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return nil, e.unreachable(ctx, err)
	}
	for name, value := range e.Headers {
		req.Header.Set(name, value)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", "Bearer "+conn.token)
	res, err := conn.client.Do(req)
	if err != nil {
		return nil, e.unreachable(ctx, err)
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return nil, &engines.Error{Code: engines.Upstream, Status: res.StatusCode,
			Cause: fmt.Sprintf("the provider at %s answered %d", e.Config().Host(), res.StatusCode),
			Next:  "check the token, the model, the endpoint and the account's limits"}
	}
	data, err := io.ReadAll(io.LimitReader(res.Body, int64(e.MaxResponseBytes)+1))
	if err != nil || ctx.Err() != nil {
		return nil, e.unreachable(ctx, err)
	}
	return data, nil
}

func (e *engine) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return &engines.Error{
			Code:  engines.Timeout,
			Cause: "the provider at " + e.Config().Host() + " did not answer in time",
			Next:  "raise timeout_ms and budget_ms",
		}
	}
	if u, ok := errors.AsType[*url.Error](err); ok {
		err = u.Err
	}
	return &engines.Error{
		Code:  engines.Upstream,
		Cause: fmt.Sprintf("cannot reach the provider at %s: %.200s", e.Config().Host(), err),
		Next:  "check provider.endpoint, proxy_url and ca_file",
	}
}
