package learned

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
)

// DigestPrefix starts the digest of every classifier.
const DigestPrefix = "learned:"

// header is a classifier's first line. The two tables follow it.
type header struct {
	Features int `json:"features"`
	Setting
	// Weights and Facts count the tables' entries.
	Weights int `json:"weights"`
	Facts   int `json:"facts"`
}

func newClassifier(weights, facts table) *Classifier {
	c := &Classifier{weights: weights, facts: facts}
	c.digest = sync.OnceValue(func() string { return DigestOf(c.Encode()) })
	return c
}

// Digest names all that decides: weights, setting, what is familiar and the features' version.
func (c *Classifier) Digest() string { return c.digest() }

// DigestOf is the digest of the classifier in a file.
func DigestOf(file []byte) string {
	sum := sha256.Sum256(file)
	return DigestPrefix + hex.EncodeToString(sum[:])
}

// Encode gives the classifier's file, which holds no text of any call.
func (c *Classifier) Encode() []byte {
	line, _ := json.Marshal(header{featureVersion, c.Setting, c.weights.size(), c.facts.size()})
	return bytes.Join([][]byte{line, {'\n'}, c.weights, c.facts}, nil)
}

var errDamaged = errors.New("it is not a whole learned judge")

// Decode reads a classifier's file, and keeps its bytes.
func Decode(file []byte) (*Classifier, error) {
	c, rest, err := decodeFirst(file)
	if err == nil && len(rest) > 0 {
		return nil, errDamaged
	}
	return c, err
}

func decodeFirst(data []byte) (c *Classifier, rest []byte, err error) {
	line, body, _ := bytes.Cut(data, []byte{'\n'})
	var h header
	if json.Unmarshal(line, &h) != nil || h.Features == 0 {
		return nil, nil, errDamaged
	}
	if h.Features != featureVersion {
		return nil, nil, fmt.Errorf("it has version %d of the features, which takes a later intutic", h.Features)
	}
	room := len(body) / entryBytes
	fits := h.Weights >= 0 && h.Facts >= 0 && h.Weights <= room && h.Facts <= room-h.Weights
	if !fits || h.Level < Programs || h.Level > Words {
		return nil, nil, errDamaged
	}
	split, end := h.Weights*entryBytes, (h.Weights+h.Facts)*entryBytes
	c = &Classifier{Setting: h.Setting, weights: body[:split], facts: body[split:end]}
	c.digest = sync.OnceValue(func() string { return DigestOf(data[:len(line)+1+end]) })
	return c, body[end:], nil
}

// Encode gives the lesson's file: its classifier, each fold's, and then which fold has which call.
func (l *Lesson) Encode() []byte {
	file := l.Classifier.Encode()
	for _, c := range l.without {
		file = append(file, c.Encode()...)
	}
	entries := make([]uint64, 0, len(l.foldOf))
	for id, fold := range l.foldOf {
		entries = append(entries, entry(id, int16(fold)))
	}
	file = append(file, newTable(entries)...)
	sum := sha256.Sum256(file)
	return append(file, sum[:]...)
}

// DecodeLesson reads a lesson's file.
func DecodeLesson(file []byte) (l *Lesson, err error) {
	rest := file[:max(0, len(file)-sha256.Size)]
	sum := sha256.Sum256(rest)
	if !bytes.HasSuffix(file, sum[:]) {
		return nil, errDamaged
	}
	l = &Lesson{foldOf: map[uint64]uint8{}}
	l.Classifier, rest, err = decodeFirst(rest)
	for fold := 0; fold < Folds && err == nil; fold++ {
		l.without[fold], rest, err = decodeFirst(rest)
	}
	if err != nil {
		return nil, err
	}
	folds := table(rest)
	for i := range folds.size() {
		l.foldOf[folds.at(i)>>valueBits<<valueBits] = uint8(folds.at(i)) % Folds
	}
	return l, nil
}
