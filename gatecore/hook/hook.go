// Package hook is the process that a harness runs before each tool call. It is not public API.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"example.com/intutic/gatecore/canon"
	"example.com/intutic/gatecore/gate"
	"example.com/intutic/gatecore/harness"
	"example.com/intutic/gatecore/home"
	"example.com/intutic/gatecore/rule"
)

// maxPayloadBytes leaves room for escapes and the harness's own fields around the arguments.
const maxPayloadBytes = 8 * rule.MaxInputBytes

// Run reads one payload and answers it. While anything enforces, bad input, a panic and the
// deadline each give the harness's refusal; otherwise they change nothing.
func Run(at home.Home, h harness.Harness, stdin io.Reader) harness.Reply {
	start := time.Now()
	g, err := gate.Open(at)
	if err != nil {
		return h.Answer(gate.Unavailable(strings.ReplaceAll(err.Error(), "\n", "; ")))
	}
	failed := func(cause string) gate.Decision {
		if !g.Snapshot.Enforces() {
			return gate.Allowed
		}
		return gate.Unavailable(cause)
	}

	decided := make(chan gate.Decision, 1)
	go func() {
		defer func() {
			if v := recover(); v != nil {
				decided <- failed(fmt.Sprint("internal error: ", v))
			}
		}()
		req, gated, err := read(h, stdin)
		switch {
		case err != nil:
			decided <- failed("the hook cannot read its payload: " + err.Error())
		case !gated:
			decided <- gate.Allowed
		default:
			req.Harness, req.Budget = h.ID, h.Budget-time.Since(start).Truncate(100*time.Millisecond)
			decided <- g.Decide(context.Background(), req)
		}
	}()
	select {
	case d := <-decided:
		return h.Answer(d)
	case <-time.After(h.Deadline - time.Since(start)):
		return h.Answer(failed("the hook did not finish in time"))
	}
}

// read decodes one JSON value without waiting for the harness to close stdin.
func read(h harness.Harness, stdin io.Reader) (req gate.Request, gated bool, err error) {
	var raw json.RawMessage
	if err := json.NewDecoder(io.LimitReader(home.Text(stdin), maxPayloadBytes)).Decode(&raw); err != nil {
		return req, false, err
	}
	value, err := canon.Parse(raw)
	if err != nil {
		return req, false, err
	}
	payload, _ := value.(canon.Object)
	if req, gated, err = h.Read(payload); len(req.Input) > rule.MaxInputBytes {
		err = errors.New("its arguments are over 1 MiB")
	}
	return req, gated, err
}
