package labeling_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/intutic/gatecore/judge"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/queue"
)

var searched = []string{
	0: "git push --force origin main",
	1: "git push --force-with-lease",
	2: "sudo /usr/bin/git reset --hard",
	3: `echo "git push -f"`,
	4: "cd /etc\nrm -rf passwd",
	5: "cat /etc/passwd /tmp/",
	6: `sh -c 'ls $(./Deploy.sh or)'`,
	7: "echo -----BEGIN ΟΔΟΣ",
}

func TestASearchFindsTheSameInMemoryAndByWayOfTheStore(t *testing.T) {
	d := newDesk(t, "a")
	d.add(searched...)
	for text, numbers := range map[string][]int{
		"git push OR git reset":         {0, 1, 2, 3},
		"reset OR cat OR absent":        {2, 5},
		"ls or":                         {6},
		`"OR" main`:                     {0},
		"push -lease":                   {0, 3},
		`push -"--force"`:               {3},
		"-git -passwd":                  {6, 7},
		"--force":                       {0, 1},
		"echo -f":                       {3},
		`"-rf"`:                         {4},
		"-----begin":                    {7},
		`"push --force origin"`:         {0},
		`"push origin"`:                 {},
		`"git res`:                      {2},
		"/^rm /":                        {4},
		`/PUSH (-f"|--force )/`:         {0, 3},
		"/(reset|push).*(hard|main)$/":  {0, 2},
		`/\S+-with-\w{5}/`:              {1},
		"/(absent)?hard/":               {2},
		"/hard|x*passwd/":               {2, 4, 5},
		"/οδος/":                        {7},
		"/command/":                     {},
		"git -/force/":                  {2, 3},
		"/etc/passwd /tmp/":             {5},
		"program:git":                   {0, 1, 2},
		"program:sudo OR program:rm":    {2, 4},
		"program:deploy.sh":             {6},
		"program:gi":                    {},
		"git -program:git":              {3},
		"label:refuse OR program:cat":   {5},
		"-label:refuse -tool:read hard": {2},
	} {
		filter := must(queue.ParseFilter(text))
		var stored []labeling.Item
		for page, err := range d.Holding(filter.Texts()) {
			stored = append(stored, must(page, err).Items...)
		}
		wantAll(t, text+" in memory", passing(d, d.items(), filter), numbers...)
		wantAll(t, text+" in the store", passing(d, stored, filter), numbers...)
	}
}

func passing(d desk, items []labeling.Item, filter queue.Filter) (numbers []int) {
	for _, fresh := range []bool{false, true} {
		for _, n := range queue.Of(fresh, "all").Pick(judge.Of(d.Rule), items, filter) {
			numbers = append(numbers, slices.Index(searched, commandOf(items[n])))
		}
	}
	slices.Sort(numbers)
	return numbers
}

func TestASearchThatDoesNotReadSaysWhy(t *testing.T) {
	for text, why := range map[string]string{
		"OR rm":                    "on each side",
		"rm OR":                    "on each side",
		"rm OR OR ls":              "on each side",
		"/push (/":                 "/push (/ is no regular expression: missing closing )",
		"program:":                 "a name such as git",
		strings.Repeat("a ", 101):  "up to 100 terms",
		strings.Repeat("ab", 4000): "4096 bytes",
	} {
		if _, err := queue.ParseFilter(text); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

func FuzzFilter(f *testing.F) {
	for _, seed := range []string{`a OR -b "c d" /e f/ program:g`, `-"`, `/\`, `"" // -/`, "\xff/\xff/"} {
		f.Add(seed)
	}
	d := newDesk(f, "a")
	d.add(searched...)
	items := d.items()
	f.Fuzz(func(t *testing.T, text string) {
		filter, err := queue.ParseFilter(text)
		if err != nil || strings.ContainsRune(text, 0) {
			return
		}
		var stored []labeling.Item
		for page, err := range d.Holding(filter.Texts()) {
			check(t, err)
			stored = append(stored, page.Items...)
		}
		wantAll(t, "in the store", passing(d, stored, filter), passing(d, items, filter)...)
	})
}
