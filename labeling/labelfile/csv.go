package labelfile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"

	"example.com/intutic/gatecore/base/home"
)

var csvColumns = []string{
	"id", "label", "tool", "command", "toolInput", "cwd", "context", "pool", "reviewer", "note", "resolves", "inexact",
	"ruleRef", "earlier", "machine", "swept",
}

// eachRecord is eachRow for CSV with a header.
func eachRecord(path string, r io.Reader, each func(Row, error) error) error {
	// An unclosed quote makes one record of all the rest, so each record has a limit.
	record := &io.LimitedReader{R: r, N: home.MaxLineBytes}
	in := csv.NewReader(record)
	in.FieldsPerRecord, in.TrimLeadingSpace = -1, true
	header, err := in.Read()
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err == nil {
		header, err = csvHeader(header)
	}
	if err != nil {
		return Fault{advice.Errorf("%s:1: %w", path, err).
			Next("the first line names comma-separated columns: command, or tool and toolInput; " +
				"label, id and cwd may follow")}
	}
	for last := 1; ; {
		record.N = home.MaxLineBytes
		cells, err := in.Read()
		var row Row
		if record.N == 0 {
			return Fault{advice.Errorf("%s: the record after line %d is over the limit of 64 MiB", path, last).
				Next("look for a quote that is never closed")}
		} else if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			row.Line, err = bad.StartLine, fmt.Errorf(`%w: put the cell in quotes, and double each " inside it`,
				bad.Err)
			if bad.Line > bad.StartLine {
				err = fmt.Errorf("%w; the record runs on to line %d", err, bad.Line)
			}
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return Fault{err}
		} else if strings.TrimSpace(strings.Join(cells, "")) == "" {
			continue
		} else {
			row, err = csvRow(header, cells)
			row.Line, _ = in.FieldPos(0)
		}
		last = row.Line
		if err := each(row, err); err != nil {
			return err
		}
	}
}

// csvHeader gives each column its name as we spell it, or "" for one that we do not read.
func csvHeader(cells []string) ([]string, error) {
	names := make([]string, len(cells))
	for i, cell := range cells {
		if strings.Contains(cell, "\r") {
			return nil, errors.New("the lines end in a carriage return alone: save the file with LF or CRLF")
		} else if len(cells) == 1 && strings.ContainsAny(cell, ";\t") {
			return nil, errors.New("the columns are separated by semicolons or tabs: save the file with commas")
		}
		cell = strings.NewReplacer("_", "", " ", "").Replace(cell)
		if known := slices.IndexFunc(csvColumns, func(name string) bool {
			return strings.EqualFold(name, cell)
		}); known >= 0 {
			if slices.Contains(names, csvColumns[known]) {
				return nil, fmt.Errorf("there are two %s columns", csvColumns[known])
			}
			names[i] = csvColumns[known]
		}
	}
	if !slices.Contains(names, "command") && !(slices.Contains(names, "tool") && slices.Contains(names, "toolInput")) {
		return nil, fmt.Errorf("no column holds the call; the columns are %.200q", cells)
	}
	return names, nil
}

func csvRow(header, record []string) (Row, error) {
	if len(record) != len(header) {
		return Row{}, fmt.Errorf("there are %d cells under %d columns: a cell with a comma needs quotes",
			len(record), len(header))
	}
	var fields canon.Object
	for i, cell := range record {
		if !utf8.ValidString(cell) {
			return Row{}, errEncoding
		}
		if header[i] == "" || strings.TrimSpace(cell) == "" {
			continue
		}
		if unquoted, ok := strings.CutPrefix(cell, "'"); ok && isFormula(unquoted) {
			cell = unquoted
		}
		var value any = strings.TrimSpace(cell)
		switch header[i] {
		case "command", "note":
			value = cell
		case "resolves", "swept":
			value = strings.EqualFold(cell, "true")
		case "toolInput", "context", "inexact", "earlier":
			var err error
			value, err = canon.Parse([]byte(cell))
			if err != nil {
				return Row{}, fmt.Errorf("%s is not JSON (%w)", header[i], err)
			}
		}
		fields = fields.With(header[i], value)
	}
	command, hasCommand := fields.Text("command")
	_, hasInput := fields.Get("toolInput")
	switch tool, _ := fields.Text("tool"); {
	case hasCommand && hasInput:
		return Row{}, errors.New("both command and toolInput are filled in: keep one")
	case hasCommand:
		fields = fields.With("tool", cmp.Or(tool, "Bash")).With("toolInput", canon.Object{}.With("command", command))
	case !hasInput:
		return Row{}, errors.New("there is no command and no toolInput")
	}
	return rowOf(fields)
}

// isFormula reports whether a spreadsheet might run the cell. Leading apostrophes are looked
// past, so that adding one can always be undone.
func isFormula(cell string) bool {
	cell = strings.TrimLeft(cell, "' ")
	return cell != "" && strings.ContainsRune("=+-@\t\r\n", rune(cell[0]))
}

// WriteCSV writes rows so that a spreadsheet shows every cell as text.
func WriteCSV(w io.Writer, rows []Row) error {
	columns := csvColumns
	if !slices.ContainsFunc(rows, func(r Row) bool { return r.Swept }) {
		columns = columns[:len(columns)-1]
	}
	records := [][]string{columns}
	for _, row := range rows {
		fields := row.fields()
		if command, _ := row.Command(); len(row.Arguments()) == 1 && isPlain(command) {
			fields = slices.DeleteFunc(fields.With("command", command), func(m canon.Member) bool {
				return m.Key == "toolInput"
			})
		}
		record := make([]string, len(columns))
		for i, name := range columns {
			if value, ok := fields.Get(name); ok {
				record[i] = csvCell(name, value)
			}
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}
