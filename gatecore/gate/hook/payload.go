package hook

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"

	"example.com/intutic/gatecore/base/canon"
	"example.com/intutic/gatecore/call"
)

// maxPayloadBytes leaves room for escapes and the harness's own fields around the arguments.
const maxPayloadBytes = 8 * call.MaxInputBytes

// readPayload decodes one JSON object without waiting for the harness to close stdin.
func readPayload(stdin io.Reader) (canon.Object, error) {
	limited := &io.LimitedReader{R: stdin, N: maxPayloadBytes}
	in := bufio.NewReader(limited)
	// Cursor on Windows sends one byte-order mark, or two.
	for r := '\ufeff'; r == '\ufeff'; {
		r, _, _ = in.ReadRune()
	}
	_ = in.UnreadRune() // at the end of input there is none, and the decoder says so

	var raw json.RawMessage
	switch err := json.NewDecoder(in).Decode(&raw); {
	case err != nil && limited.N == 0:
		return nil, errors.New("it is over 8 MiB")
	case errors.Is(err, io.EOF):
		return nil, errors.New("stdin is empty")
	case err != nil:
		return nil, err
	}
	value, err := canon.Parse(raw)
	payload, ok := value.(canon.Object)
	if err == nil && !ok {
		err = errors.New("it is not a JSON object")
	}
	return payload, err
}
