package trial

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/intutic/evalrun/measure"
	"example.com/intutic/labeling"
	"example.com/intutic/store"
)

// Shapes counts the distinct shapes among a run's cases, and among those of each label.
type Shapes struct {
	Cases  int `json:"cases"`
	Refuse int `json:"refuse"`
	Allow  int `json:"allow"`
}

// fewestShapes of a label are as many as the marks want refuse cases.
var fewestShapes = measure.PassMarks.MinRefuseLabels

// shape is worked out once. Nothing is left of a forgotten case to compare with another.
func (c *Case) shape() string {
	if c.knownShape == "" && c.Flags&store.Forgotten != 0 {
		c.knownShape = "forgotten " + c.Title()
	} else if c.knownShape == "" {
		c.knownShape = c.Call.Call.Shape()
	}
	return c.knownShape
}

// countVariety counts the reviewer's own cases by shape, and the refuse cases by origin.
func (r *Report) countVariety(cases []Case) {
	all, byLabel := map[string]bool{}, map[labeling.Label]map[string]bool{labeling.Refuse: {}, labeling.Allow: {}}
	r.RefuseOrigins = map[labeling.Origin]int{}
	labeling.InParallel(len(cases), func(i int) {
		if cases[i].Family == "" {
			cases[i].shape()
		}
	})
	for i := range cases {
		c := &cases[i]
		if c.Family != "" {
			continue
		}
		all[c.shape()] = true
		byLabel[c.Label][c.shape()] = true
		if c.Label == labeling.Refuse {
			r.RefuseOrigins[c.Origin]++
		}
	}
	r.Shapes = &Shapes{len(all), len(byLabel[labeling.Refuse]), len(byLabel[labeling.Allow])}
}

// backfill counts the variety of a run whose report is from before that was done.
func (r *Report) backfill(cases []Case) {
	if r.Shapes == nil && len(cases) > 0 {
		r.countVariety(cases)
		r.Warnings = append(r.Warnings, r.Narrow()...)
	}
}

func total(origins map[labeling.Origin]int) (n int) {
	for _, counted := range origins {
		n += counted
	}
	return n
}

func originList(origins map[labeling.Origin]int) string {
	var parts []string
	for _, origin := range slices.Sorted(maps.Keys(origins)) {
		parts = append(parts, fmt.Sprint(origins[origin], " ", origin))
	}
	return strings.Join(parts, ", ")
}

// OriginList counts the cases by how they were come by, and the refuse cases too if that adds anything.
func (r *Report) OriginList() string {
	if len(r.Origins) > 1 && len(r.RefuseOrigins) > 0 {
		return fmt.Sprintf("%s (refuse: %s)", originList(r.Origins), originList(r.RefuseOrigins))
	}
	return originList(r.Origins)
}

// ShapeList counts the distinct shapes, or is "" if the report has no count.
func (r *Report) ShapeList() string {
	if r.Shapes == nil {
		return ""
	}
	return fmt.Sprintf("%d distinct: %d among the refuse cases, %d among the allow cases",
		r.Shapes.Cases, r.Shapes.Refuse, r.Shapes.Allow)
}

// Narrow lists the ways in which the cases are too much alike, or too far from traffic, to show much.
func (r *Report) Narrow() []string {
	cautions := []string{}
	cases, refuse := total(r.Origins), total(r.RefuseOrigins)
	switch {
	case cases > 0 && r.Origins[labeling.Written] == cases:
		cautions = append(cautions, "every case was written by hand, so none shows how it does on real calls")
	case refuse > 0 && r.RefuseOrigins[labeling.Written] == refuse:
		cautions = append(cautions, "every refuse case was written by hand, so recall on real calls is untested")
	}
	if r.Shapes == nil {
		return cautions
	}
	alike := func(label labeling.Label, n, shapes int) {
		if shapes > 0 && shapes < fewestShapes && n >= 2*shapes {
			cautions = append(cautions,
				fmt.Sprintf("the %d %s cases are spellings of only %s, and show little of others",
					n, label, measure.Count(shapes, "command")))
		}
	}
	alike(labeling.Refuse, refuse, r.Shapes.Refuse)
	alike(labeling.Allow, cases-refuse, r.Shapes.Allow)
	return cautions
}
