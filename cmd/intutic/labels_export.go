package main

import (
	"bufio"
	"cmp"
	"os"

	"example.com/intutic/evalrun/score"
	"example.com/intutic/labeling/labelfile"
)

type labelsExportCmd struct {
	labelsOf
	Pool       string `help:"Only this pool: explore or fresh." enum:"explore,fresh," default:"" placeholder:"POOL"`
	Unlabelled bool   `help:"Print the calls that have no label instead."`
	CSV        bool   `help:"Print CSV that is safe to open in a spreadsheet." xor:"format"`
	JSON       bool   `help:"Print one JSON object a line, as is the default." xor:"format"`
}

func (labelsExportCmd) Help() string {
	return "Each reviewer's label is a row. No row holds a model's answer.\n\nExample:\n\n" +
		"  intutic labels export force-push > force-push.jsonl"
}

func (c *labelsExportCmd) Run(a *app) error {
	return c.withRule(a.home, c.Rule, "", func(scorer *score.Scorer) error {
		rows, err := labelfile.Export(scorer.Book, c.Pool, c.Unlabelled)
		if err != nil {
			return err
		}
		write, out := labelfile.WriteJSONL, bufio.NewWriter(os.Stdout)
		if c.CSV {
			write = labelfile.WriteCSV
		}
		return cmp.Or(write(out, rows), out.Flush())
	})
}
