package ask

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/base/home"
)

const (
	maxRequestBytes = 8 << 20
	maxBudget       = time.Hour
)

// ReadRequest reads the JSON that intutic decide ask takes. A null member counts as absent.
func ReadRequest(stdin io.Reader) (Request, error) {
	req, err := readRequest(stdin)
	if err != nil {
		return req, advice.Errorf("the request on stdin: %w", err).
			Next("see intutic decide ask --help for an example")
	}
	return req, nil
}

func readRequest(stdin io.Reader) (req Request, err error) {
	data, err := io.ReadAll(io.LimitReader(home.Text(stdin), maxRequestBytes+1))
	if err != nil {
		return req, err
	} else if len(data) > maxRequestBytes {
		return req, errors.New("it is over 8 MiB")
	}
	value, err := canon.Parse(data)
	if err != nil {
		return req, fmt.Errorf("it is not JSON: %w", err)
	}
	members, ok := value.(canon.Object)
	if !ok {
		return req, errors.New("it must be a JSON object")
	}
	for _, m := range members {
		if m.Value == nil {
			continue
		}
		if err := req.set(m); err != nil {
			return req, err
		}
	}
	req.State, ok = members.Text("state")
	if !ok {
		return req, errors.New("state is required, as a string")
	}
	return req, nil
}

func (req *Request) set(m canon.Member) error {
	switch m.Key {
	case "state":
	case "questions", "when", "band", "escalate":
		req.Rule = append(req.Rule, m)
	case "v":
		if m.Value != 1.0 {
			return errors.New("v must be 1")
		}
	case "budgetMs":
		ms, _ := m.Value.(float64)
		if ms < 1 || ms > float64(maxBudget.Milliseconds()) {
			return fmt.Errorf("budgetMs must be a number from 1 to %d", maxBudget.Milliseconds())
		}
		req.Budget = time.Duration(ms) * time.Millisecond
	case "engine":
		keys := []string{"url", "adapter", "model", "timeoutMs", "parallel", "structured", "ollama"}
		obj, ok := m.Value.(canon.Object)
		if !ok || slices.ContainsFunc(obj, func(m canon.Member) bool { return !slices.Contains(keys, m.Key) }) {
			return fmt.Errorf("engine must be an object with keys from %v", keys)
		}
		settings, err := engines.ParseSettings([]byte(canon.Compact(obj)))
		req.Engine = &settings
		return err
	default:
		return fmt.Errorf("unknown field %s", m.Key)
	}
	return nil
}
