package engines

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// RecordingHeader is the first line of a recording. Each later line is a recordedAnswer.
type RecordingHeader struct {
	V           int    `json:"v"`
	Model       string `json:"model"`
	ModelDigest string `json:"modelDigest"`
	Adapter     string `json:"adapter"`
	Source      Source `json:"source"`
	RecordedAt  string `json:"recordedAt"`
}

type recordedAnswer struct {
	Key string `json:"key"`
	Answer
}

// AnswerKey identifies a question on a state by all that the model sees: the state, the wording
// and the options in order. The question's name is no part of it.
func AnswerKey(state string, q Question) string {
	h := sha256.New()
	for _, part := range append([]string{state, q.Ask}, q.Options...) {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

func readRecording(path string) (RecordingHeader, map[string]Answer, error) {
	var header RecordingHeader
	f, err := os.Open(path)
	if err != nil {
		return header, nil, err
	}
	defer f.Close()
	dec := json.NewDecoder(f)
	if err := dec.Decode(&header); err != nil || header.V != 1 || header.ModelDigest == "" {
		return header, nil, fmt.Errorf("%s:1: not the header of a recording", path)
	}
	answers := map[string]Answer{}
	for line := 2; ; line++ {
		var row recordedAnswer
		if err := dec.Decode(&row); errors.Is(err, io.EOF) {
			return header, answers, nil
		} else if err != nil {
			return header, nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
		answers[row.Key] = row.Answer
	}
}

// replay answers from a recording, under a digest that no real engine has.
type replay struct {
	cfg      Config
	identity Identity
	answers  map[string]Answer
}

func openReplay(cfg Config) (Engine, error) {
	header, answers, err := readRecording(cfg.Recording)
	if err != nil {
		return nil, fail(NotConfigured, "cannot read the recording: "+err.Error(), "record it again")
	}
	cfg.Model = header.Model
	if header.Source != Simulated {
		header.Source = Recorded
	}
	id := Identity{Model: header.Model, Digest: "replay:" + header.ModelDigest, Strong: true, Source: header.Source}
	return &replay{cfg, id, answers}, nil
}

func (r *replay) Config() Config                             { return r.cfg }
func (r *replay) Identify(context.Context) (Identity, error) { return r.identity, nil }

func (r *replay) Ask(_ context.Context, state string, questions []Question) (Reply, error) {
	reply := Reply{Answers: map[string]Answer{}, Identity: r.identity}
	for _, q := range questions {
		a, ok := r.answers[AnswerKey(state, q)]
		if !ok {
			return Reply{}, fail(NotConfigured, fmt.Sprintf("the %s answers have none for %q on this call",
				r.identity.Source, q.Name),
				"to ask new questions, connect a real model: "+
					"intutic decide configure --adapter logprobs --model <model>")
		}
		reply.Answers[q.Name] = a
	}
	return reply, nil
}
