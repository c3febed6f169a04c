package ingest

import (
	"bytes"
	"io"
	"testing"

	"example.com/intutic/gatecore/base/canon"

	"example.com/intutic/gatecore/base/home"
	"example.com/intutic/labeling/labelfile"
)

// fuzzRows holds a format to this: any bytes give rows or errors with a line, and a row that was
// read is the same call with the same label once it has been written and read again.
func fuzzRows(f *testing.F, name string, write func(io.Writer, []labelfile.Row) error) {
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = labelfile.EachRow(name, bytes.NewReader(data), func(row labelfile.Row, err error) error {
			if row.Line < 1 {
				t.Errorf("line %d: %v", row.Line, err)
			}
			// CSV spells only arguments exactly; it trims other cells and shows what hides in them.
			row.Tool = "Bash"
			if err != nil {
				return nil
			}
			var out bytes.Buffer
			if err := write(&out, []labelfile.Row{row}); err != nil {
				t.Fatal(err)
			}
			var again []labelfile.Row
			err = labelfile.EachRow(name, bytes.NewReader(out.Bytes()), func(r labelfile.Row, err error) error {
				again = append(again, r)
				return err
			})
			if err != nil || len(again) != 1 || again[0].Input != row.Input || again[0].Context != row.Context ||
				again[0].Label != row.Label {
				t.Errorf("%+v was written as %q and came back as %+v, %v", row, &out, again, err)
			}
			return nil
		})
	})
}

func FuzzLabelsFile(f *testing.F) {
	f.Add([]byte(`{"id":7,"label":"Refuse","tool":"Bash","toolInput":{"command":"ls\u202e"},` +
		`"context":{"phase":"post"},"pool":"fresh","inexact":["cut"]}` + "\r\n\n{"))
	f.Add([]byte(`{"tool":"Read","toolInput":[1e400,"\ud800"],"note":"n","resolves":true}`))
	fuzzRows(f, "labels.jsonl", labelfile.WriteJSONL)
}

func FuzzCSV(f *testing.F) {
	f.Add([]byte("id,Label,command\r\n1,allow,\"'=a\n\"\"b\"\"\"\r\n\r\n2,refuse"))
	f.Add([]byte("tool,tool_input,context\nRead,\"{\"\"a\"\":-1}\",{}\nRead,-1,\nRead,\"\"\"\"\"\",\n"))
	fuzzRows(f, "labels.csv", labelfile.WriteCSV)
}

func FuzzLogLine(f *testing.F) {
	f.Add([]byte(`{"v":1,"event":"decide.decision","at":"2026-03-01T10:00:00.000Z","tool":"Bash",` +
		`"argsExcerpt":"{\"command\":\"ls \\",` +
		`"rules":[{"ref":"r","outcome":"refuse","answers":{"q":{"type":"yes_no","p":0.5}}}]}`))
	f.Add([]byte(`{"event":"tool_blocked","reason":"No [decide.r]","timestamp":"2026-03-01T10:00:00Z"}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		run := &importing{}
		err := run.logLine(home.Line{Text: line})
		if taken := len(run.arrivals) + len(run.events); taken > 1 || taken == 1 && err != nil {
			t.Errorf("%d things were taken, with the error %v", taken, err)
		}
		for _, a := range run.arrivals {
			if _, err := canon.Parse([]byte(a.Input)); err != nil || a.Tool == "" {
				t.Errorf("%+v: %v", a.Call, err)
			}
		}
	})
}
