package engines

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	maxReplyBytes = 1 << 20
	// leastTime is what a request needs left on the deadline to be worth sending.
	leastTime   = 50 * time.Millisecond
	busyRetries = 2
)

// client is the HTTP side that every adapter shares.
type client struct {
	cfg   Config
	base  string
	http  *http.Client
	slots chan struct{}
}

func newClient(cfg Config) *client {
	return &client{
		cfg:   cfg,
		base:  strings.TrimSuffix(strings.TrimRight(cfg.URL, "/"), "/v1"),
		slots: make(chan struct{}, cfg.Parallel),
		// No proxy and no redirect: either would take a state past the host guard.
		http: &http.Client{
			Transport:     &http.Transport{MaxIdleConnsPerHost: 2 * cfg.Parallel, IdleConnTimeout: time.Minute},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

func (c *client) Config() Config { return c.cfg }

// named is the identity of a model known only by name, unless the owner vouches for a digest.
func (c *client) named(name string) Identity {
	return Identity{Model: c.cfg.Model, Digest: cmp.Or(c.cfg.Digest, "id:"+name), Strong: c.cfg.Digest != ""}
}

// post sends one question. It waits for a slot, and tries again while the server says it is busy.
func (c *client) post(ctx context.Context, path string, body, reply any) error {
	var text bytes.Buffer
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(body); err != nil {
		return err
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return c.late()
	}
	for try := 0; ; try++ {
		err := c.send(ctx, http.MethodPost, path, text.Bytes(), reply)
		if s := statusOf(err); try == busyRetries || s != http.StatusTooManyRequests && s != http.StatusServiceUnavailable {
			return err
		}
		select {
		case <-time.After(leastTime << try):
		case <-ctx.Done():
			return err
		}
	}
}

func (c *client) get(ctx context.Context, path string, reply any) error {
	return c.send(ctx, http.MethodGet, path, nil, reply)
}

func (c *client) send(ctx context.Context, method, path string, body []byte, reply any) error {
	if end, ok := ctx.Deadline(); ok && time.Until(end) < leastTime {
		return c.late()
	}
	ctx, cancel := context.WithTimeout(ctx, c.cfg.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(body))
	if err != nil {
		return c.unreachable(ctx, err)
	}
	req.Header.Set("Content-Type", "application/json")
	if c.cfg.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+c.cfg.APIKey)
	}
	res, err := c.http.Do(req)
	if err != nil {
		return c.unreachable(ctx, err)
	}
	defer res.Body.Close()
	data, err := io.ReadAll(io.LimitReader(res.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return c.unreachable(ctx, err)
	case len(data) > maxReplyBytes:
		return c.nonsense(path, "its reply is over 1 MiB")
	case res.StatusCode/100 != 2:
		return c.refused(path, res.StatusCode, data)
	}
	if err := json.Unmarshal(data, reply); err != nil {
		return c.nonsense(path, "its reply is not the JSON expected: "+c.quote(string(data)))
	}
	return nil
}

func statusOf(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Status
	}
	return 0
}

func (c *client) late() error {
	return fail(Timeout, "the engine at "+c.cfg.Host()+" did not answer in time",
		fmt.Sprintf("a model that is loading needs longer than %v: try again, or run intutic decide configure --timeout-ms 30000", c.cfg.Timeout))
}

func (c *client) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return c.late()
	}
	if u, ok := errors.AsType[*url.Error](err); ok {
		err = u.Err
	}
	return fail(Upstream, "cannot reach the engine at "+c.cfg.Host()+": "+c.quote(err.Error()),
		"start the model server, or point at it with intutic decide configure --url <url>")
}

func (c *client) nonsense(path, cause string) error {
	return fail(BadResponse, "the engine at "+c.cfg.Host()+path+" cannot be used: "+cause,
		"check that --url and --adapter fit this server")
}

// refused explains a status outside 2xx.
func (c *client) refused(path string, status int, body []byte) error {
	e := &Error{Code: Upstream, Status: status, Next: "see the model server's log"}
	message := errorText(body)
	e.Cause = fmt.Sprintf("the engine at %s%s answered %d: %s", c.cfg.Host(), path, status, c.quote(message))
	switch {
	case isOverflow(status, message):
		e.Code, e.Next = TooLarge, "give the model a larger context window"
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		e.Next = "put the server's key in " + APIKeyVariable
	case status == http.StatusNotFound:
		e.Next = "check that --url, --adapter and --model fit this server"
	case status/100 == 3:
		e.Next = "redirects are never followed: configure the final URL"
	}
	return e
}

// isOverflow recognises the ways in which servers say that a prompt does not fit the model.
func isOverflow(status int, message string) bool {
	m := strings.ToLower(message)
	return status == http.StatusRequestEntityTooLarge ||
		status/100 == 4 && (strings.Contains(m, "context length") || strings.Contains(m, "context size"))
}

// errorText finds the message in any of the error bodies that servers send.
func errorText(body []byte) string {
	var shape struct{ Error, Message, Detail any }
	_ = json.Unmarshal(body, &shape) // plain text is its own message
	if nested, ok := shape.Error.(map[string]any); ok {
		shape.Error = nested["message"]
	}
	for _, v := range []any{shape.Error, shape.Message, shape.Detail} {
		if s, _ := v.(string); s != "" {
			return s
		}
	}
	return string(body)
}

// quote makes a server's words fit in an error: one short line, without the key that it may echo.
func (c *client) quote(s string) string {
	if c.cfg.APIKey != "" {
		s = strings.ReplaceAll(s, c.cfg.APIKey, "[REDACTED]")
	}
	return fmt.Sprintf("%.200s", strings.Join(strings.Fields(s), " "))
}
