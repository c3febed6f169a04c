package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestAFolderOfThousandsOfCallsImportsWholeAndHalfIsHeldBack(t *testing.T) {
	t.Parallel()
	// Calls that differ only in digits could be twins, so each number is spelt in letters.
	spell := strings.NewReplacer(strings.Split("0a1b2c3d4e5f6g7h8i9j", "")...)
	files := map[string][]string{}
	for i := range 3000 {
		label := []string{"allow", "refuse", ""}[i%3]
		command := "cat " + spell.Replace(fmt.Sprint(i))
		name := fmt.Sprintf("calls/%d.jsonl", i%2)
		row := fmt.Sprintf(`{"label":%q,"tool":"Bash","toolInput":{"command":%q}}`, label, command)
		files[name] = append(files[name], row)
	}
	l := newLaptop(t)
	for name, rows := range files {
		l.write(name, strings.Join(rows, "\n")+"\n")
	}
	l.run("labels", "import", "calls")

	type pool struct{ Calls, Allow, Refuse int }
	var stats struct{ Explore, Fresh pool }
	stopOn(t, json.Unmarshal([]byte(l.run("labels", "stats", "mine", "--json")), &stats))
	explore, fresh := stats.Explore, stats.Fresh
	total := pool{explore.Calls + fresh.Calls, explore.Allow + fresh.Allow, explore.Refuse + fresh.Refuse}
	if total != (pool{3000, 1000, 1000}) || fresh.Calls < 1400 || fresh.Calls > 1600 {
		t.Errorf("got %+v", stats)
	}
}
