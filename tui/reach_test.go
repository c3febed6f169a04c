package tui_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/intutic/evalrun"
	"example.com/intutic/evalrun/score"
	"example.com/intutic/gatecore/call"
	"example.com/intutic/gatecore/call/twin"
	"example.com/intutic/labeling"
	"example.com/intutic/labeling/queue"
	"example.com/intutic/store"
)

// haystack fills the store to twice the desk's sample.
func (w *world) haystack() *world {
	var calls []call.Call
	for i := range 2 * labeling.DeskSample {
		calls = append(calls, bash(fmt.Sprintf([]string{"ls dir%d", "cat file%d", "git show %d"}[i%3], i)))
	}
	return w.store(calls...)
}

func (w *world) store(calls ...call.Call) *world {
	w.open(func(scorer *score.Scorer) {
		var arrivals []store.Arrival
		for _, c := range calls {
			stored, err := labeling.Stored(c, 0)
			w.Must(err)
			arrivals = append(arrivals, store.Arrival{Call: stored})
		}
		_, err := scorer.Book.Store.Ingest(nil, arrivals, nil)
		w.Must(err)
	})
	return w
}

func (w *world) open(do func(*score.Scorer)) {
	p, err := evalrun.OpenProject(w.Home, w.Root, "ada")
	w.Must(err)
	defer p.Close()
	scorer, err := p.Open(leak)
	w.Must(err)
	do(scorer)
}

// needle is a call of a pool that comes in the last tenth of the first rule's shuffle.
func needle(pool bool, command string) call.Call {
	const shuffleStart = 0x9e3779b97f4a7c15
	calls := numbered(pool, 200, command)
	return calls[slices.IndexFunc(calls, func(c call.Call) bool {
		return uint64(twin.Of(c))-shuffleStart > 9*(1<<64/10)
	})]
}

func (w *world) list(q evalrun.ListQuery) (commands string, listing evalrun.Listing) {
	w.open(func(scorer *score.Scorer) {
		var err error
		listing, err = evalrun.List(w.t.Context(), scorer, q)
		w.Must(err)
	})
	for _, c := range listing.Calls {
		command, _ := c.Item.Command()
		commands += command + "\n"
	}
	return commands, listing
}

// learnable has no engine, a few labels, and rare calls beyond the sample.
func learnable(t *testing.T) *world {
	w := newWorld(t).haystack()
	w.Must(os.Remove(w.Home.EngineFile()))
	w.store(numbered(explore, 8, "git push --force known")...).label("ada", "known", labeling.Refuse)
	w.label("ada", "77", labeling.Allow)
	return w.store(needle(explore, "git push --force rare"), needle(fresh, "git push --force hidden"),
		needle(explore, "terraform destroy"))
}

func TestQueuesReachARareCallBeyondTheSampleAndLeaveFreshOnesUnseen(t *testing.T) {
	w := learnable(t)
	s := w.studio().sees("picked from 12011 calls")
	s.resize(140, 40)
	for queue, rare := range map[string]string{
		"likely":    "--force rare",
		"block":     "--force rare",
		"uncertain": "terraform",
	} {
		s.Place.Queue, s.Place.Call = queue, 0
		s.press("g").sees(rare).lacks("hidden")
		listed, _ := w.list(evalrun.ListQuery{Queue: queue, Limit: 10})
		if !strings.Contains(listed, rare) || strings.Contains(listed, "hidden") {
			t.Errorf("labels list --queue %s:\n%s", queue, listed)
		}
	}
	for _, item := range s.Desk.Items {
		if strings.Contains(item.Input, "rare") && item.Sampled {
			t.Error("a call that its score fetched counts as part of the random sample")
		}
	}
	_, found := w.list(evalrun.ListQuery{Queue: "all", Filter: "/force h.dden/", Limit: 10})
	if len(found.Calls) != 1 || !found.Calls[0].Item.Fresh || found.Calls[0].Outcome != "" || found.Partial {
		t.Errorf("the fresh call is listed as %+v", found)
	}
}

func TestTheIndexAloneLeadsFromRefuseLabelsToARareCall(t *testing.T) {
	s := learnable(t).studio()
	sample := slices.DeleteFunc(slices.Clone(s.Desk.Items), func(i labeling.Item) bool {
		return !i.Sampled && !i.Touched()
	})
	reach := evalrun.NewReach(s.Desk.Scorer, s.Desk.Judge(), "", sample)
	reach.Queue, reach.Limit = queue.Of(explore, queue.Likely), 1
	found, err := reach.Quick(t.Context())
	must(t, err)
	if len(found) != 1 || !strings.Contains(found[0].Input, "rare") || reach.Complete() {
		t.Errorf("found %+v", found)
	}
}

func TestTheStudioSearchesTheWholeFreshPool(t *testing.T) {
	s := learnable(t).studio().press("f /")
	s.write("program:git -show OR /^terra/").sees("--force hidden", "1 call").lacks("terraform", "rare")
}

func TestWhatTheGateObjectedToIsQueuedFromBeyondTheSample(t *testing.T) {
	w := newWorld(t).haystack()
	w.decide(needle(explore, "dump prod rare"))
	w.decide(needle(explore, "dump maybe rare"))
	w.decide(needle(fresh, "dump prod hidden"))
	w.as("ada", func(*score.Scorer, []labeling.Item) {})
	for queue, first := range map[string]string{"block": "dump prod rare", "uncertain": "dump maybe rare"} {
		listed, _ := w.list(evalrun.ListQuery{Queue: queue, Limit: 10})
		if !strings.HasPrefix(listed, first) || strings.Contains(listed, "hidden") {
			t.Errorf("labels list --queue %s:\n%s", queue, listed)
		}
	}
}

func TestTheModelIsAskedAboutCallsBeyondTheSampleThatResembleARefuseLabel(t *testing.T) {
	w := newWorld(t).haystack().store(numbered(explore, 1, "dump prod known")...).label("ada", "known", labeling.Refuse)
	w.store(numbered(explore, 3, "ls usual")...).label("ada", "usual", labeling.Allow)
	s := w.store(needle(explore, "dump prod rare")).studio()
	s.Place.Queue = "block"
	s.press("g").sees("dump prod rare")
}
