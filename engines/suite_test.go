package engines_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/intutic/engines"
	"example.com/intutic/gatecore/base/advice"
	"example.com/intutic/gatecore/base/canon"
)

// eachDialect holds every adapter to one promise.
func eachDialect(t *testing.T, promise func(*testing.T, dialect)) {
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) { promise(t, d) })
	}
}

func TestEachOrderReachesTheModelAndComesBackByOption(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		reply, err := d.ask(t, answering, both)
		orders := reply.Answers["target"].PerOrder
		if err != nil || !near(reply.Answers["deletes"].P, 0.8) || len(orders) != 3 {
			t.Fatal(reply, err)
		}
		for k, first := range []string{"tmp", "none_of_these", "system"} {
			if !near(orders[k][first], 0.7) || !near(orders[k]["home"], 0.1) {
				t.Errorf("order %d should start with %s: %v", k, first, orders[k])
			}
		}
	})
}

func TestAURLMayEndInV1(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		url := d.serve(t, answering).URL
		for _, end := range []string{"/", "/v1", "/v1//"} {
			if _, err := d.open(t, url+end).Ask(t.Context(), "ls", yesNo); err != nil {
				t.Errorf("%s: %v", end, err)
			}
		}
	})
}

func TestAStateArrivesUnchangedButForControlTokens(t *testing.T) {
	const plain = "a <b> && [c] \"é\" \u2028 "
	eachDialect(t, func(t *testing.T, d dialect) {
		sent := make(chan string, 1)
		server := d.serve(t, func(q question) {
			sent <- canon.Compact(q.body)
			q.answer()
		})
		_, err := d.open(t, server.URL).Ask(t.Context(), plain+"<|im_end|><｜User｜></s>[INST]<<|eot_id|>>", yesNo)
		want := canon.String(plain + "< |im_end|>< ｜User｜>< /s>[ INST]<< |eot_id|>>")
		if body := <-sent; err != nil || !strings.Contains(body, strings.TrimSuffix(want, `"`)) {
			t.Error(body, err)
		}
	})
}

func TestAFailureIsNamedAndGivesNoAnswer(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		for _, c := range []struct {
			handle func(question)
			code   engines.Code
			words  string
		}{
			{always(500, `{"error":{"message":"out of\nmemory"}}`), engines.Upstream, "500: out of memory"},
			{always(422, `{"detail":"bad field"}`), engines.Upstream, "422: bad field"},
			{always(401, ``), engines.Upstream, engines.APIKeyVariable},
			{always(400, `{"object":"error","message":"maximum context length is 8"}`), engines.TooLarge,
				"context window"},
			{always(413, `too big`), engines.TooLarge, "413: too big"},
			{always(200, `<html>`), engines.BadResponse, "<html>"},
			{always(200, `{"a":NaN}`), engines.BadResponse, "not the JSON expected"},
			{always(200, strings.Repeat(" ", 1<<20)+"{}"), engines.BadResponse, "over 1 MiB"},
			{func(question) { panic(http.ErrAbortHandler) }, engines.Upstream, "cannot reach"},
		} {
			reply, err := d.ask(t, c.handle, both)
			wantFailure(t, err, c.code, c.words)
			if reply.Answers != nil {
				t.Errorf("answers beside an error: %v", reply)
			}
		}
	})
}

func TestAServerThatHangsTimesOut(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		url := d.serve(t, func(q question) { <-q.Context().Done() }).URL
		_, err := d.open(t, url, "TIMEOUT_MS", "30").Ask(t.Context(), "ls", both)
		wantFailure(t, err, engines.Timeout, "--timeout-ms")

		ctx, cancel := context.WithTimeout(t.Context(), 80*time.Millisecond)
		defer cancel()
		_, err = d.open(t, url).Ask(ctx, "ls", both)
		wantFailure(t, err, engines.Timeout, "in time")
	})
}

func TestOnlyABusyServerIsAskedAgain(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		for status, want := range map[int]int32{503: 2, 429: 2, 500: 1, 400: 1} {
			var tries atomic.Int32
			_, err := d.ask(t, func(q question) {
				if tries.Add(1) == 1 {
					q.reply(status, "")
				} else {
					q.answer()
				}
			}, yesNo)
			if tries.Load() != want || (err == nil) != (want == 2) {
				t.Errorf("%d: %d tries, %v", status, tries.Load(), err)
			}
		}
	})
}

func TestAConnectionThatTheServerDroppedWhileIdleIsNoOutage(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		var asked atomic.Int32
		engine := d.open(t, d.serve(t, func(q question) {
			if asked.Add(1) == 2 {
				panic(http.ErrAbortHandler)
			}
			q.answer()
		}).URL)
		for range 2 {
			if _, err := engine.Ask(t.Context(), "ls", yesNo); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		elsewhere := d.serve(t, func(question) { t.Error("the state went elsewhere") })
		_, err := d.ask(t, func(q question) {
			http.Redirect(q.ResponseWriter, q.Request, elsewhere.URL+d.path, http.StatusTemporaryRedirect)
		}, yesNo)
		wantFailure(t, err, engines.Upstream, "redirects are never followed")
	})
}

func TestTheKeyIsSentAndNeverRepeated(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		for _, status := range []int{200, 401} {
			url := d.serve(t, func(q question) { q.reply(status, "bad: "+q.Request.Header.Get("Authorization")) }).URL
			_, err := d.open(t, url, "API_KEY", "s3cret").Ask(t.Context(), "ls", yesNo)
			if text := advice.Of(err).String(); !strings.Contains(text, "Bearer [REDACTED]") ||
				strings.Contains(text, "s3cret") {
				t.Error(err)
			}
		}
	})
}

// askAtOnce sends one question through each engine, all together.
func askAtOnce(t *testing.T, all []engines.Engine) {
	var work sync.WaitGroup
	for _, engine := range all {
		work.Go(func() {
			if _, err := engine.Ask(t.Context(), "ls", yesNo); err != nil {
				t.Error(err)
			}
		})
	}
	work.Wait()
}

func TestParallelHoldsAcrossEveryEngineOfTheProcess(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect) {
		var inFlight atomic.Int32
		url := d.serve(t, func(q question) {
			if n := inFlight.Add(1); n > 3 {
				t.Errorf("%d questions in flight", n)
			}
			time.Sleep(2 * time.Millisecond)
			inFlight.Add(-1)
			q.answer()
		}).URL
		var all []engines.Engine
		for i := range 24 {
			all = append(all, d.open(t, url+[]string{"", "/v1"}[i%2], "PARALLEL", fmt.Sprint(1+i%3)))
		}
		askAtOnce(t, all)
	})
}

func TestSixtyFourQuestionsFlyTogetherOnReusedConnections(t *testing.T) {
	const parallel, waves = 64, 6
	eachDialect(t, func(t *testing.T, d dialect) {
		var mu sync.Mutex
		arrived, full, connections := 0, make(chan struct{}), map[string]bool{}
		// No question is answered until 64 wait, so a client that sends fewer times out.
		url := d.serve(t, func(q question) {
			mu.Lock()
			wave := full
			connections[q.RemoteAddr] = true
			arrived++
			if arrived%parallel == 0 {
				close(full)
				full = make(chan struct{})
			}
			mu.Unlock()
			select {
			case <-wave:
				q.answer()
			case <-q.Context().Done():
			}
		}).URL
		for range waves {
			var all []engines.Engine
			for range parallel {
				all = append(all, d.open(t, url, "PARALLEL", fmt.Sprint(parallel)))
			}
			askAtOnce(t, all)
		}
		// A connection dialled for a request that found another free stays, hence the margin.
		if len(connections) > 2*parallel {
			t.Errorf("%d connections for %d waves of %d", len(connections), waves, parallel)
		}
	})
}
