package node_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/node"
	"reefnode/node/console"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim/ardusub"
)

// screen is what a console's page is told.
type screen struct {
	console.View
	Tickets  []struct{ Fate, Why string }
	Lines    []struct{ Text string }
	Spectrum struct{ Values []float32 }
}

// operator works a console as its page does.
type operator struct {
	*testing.T
	address string
}

func (o operator) get(path string, into any) bool {
	r, err := http.Get("http://" + o.address + "/api/" + path)
	if err != nil {
		return false
	}
	defer r.Body.Close()
	return json.NewDecoder(r.Body).Decode(into) == nil
}

// until polls for a screen that will do. If none comes, it fails the test.
func (o operator) until(what string, good func(screen) bool) (s screen) {
	for began := time.Now(); time.Since(began) < time.Minute && !o.Failed(); time.Sleep(20 * time.Millisecond) {
		if s = (screen{}); o.get("state", &s) && len(s.Members) > 0 && good(s) {
			return s
		}
	}
	o.Errorf("never saw %s: %+v", what, s)
	return screen{View: console.View{Members: make([]console.Member, 1)}}
}

func (o operator) order(body, fate, why string) {
	if r, err := http.Post("http://"+o.address+"/api/action", "application/json", strings.NewReader(body)); err == nil {
		r.Body.Close()
	}
	o.until(body+" "+fate, func(s screen) bool {
		n := len(s.Tickets)
		return n > 0 && s.Tickets[n-1].Fate == fate && s.Tickets[n-1].Why == why
	})
}

func (o operator) seesPhase(phase string) screen {
	return o.until(phase, func(s screen) bool { return s.Members[0].Phase == phase })
}

func TestASurveyIsRunFromTheConsole(t *testing.T) {
	t.Parallel()
	w, o := newDive(t)
	op := operator{t, freeAddress()}
	o.AutoStart, o.Console = false, &console.Options{Address: op.address, Log: slog.New(slog.DiscardHandler)}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		op.until("a position", func(s screen) bool { return s.Members[0].At != nil && s.Devices[0].Detail == "armed, GUIDED" })
		op.order(`{"kind": "hold"}`, "refused", loop.NotSteering)
		op.order(`{"kind": "start"}`, "acknowledged", "")
		s := op.until("a plan and a spectrum", func(s screen) bool {
			m := s.Members[0]
			return m.Station != nil && slices.Contains(m.Plan, *m.Station) && m.Heading != nil && m.Budgets[0].Left < 4950 && len(s.Spectrum.Values) > 0
		})
		op.until("the map", func(screen) bool {
			var layer struct{ Sampled int }
			return op.get("layer?name=cover", &layer) && layer.Sampled > 0
		})
		op.order(`{"kind": "hold"}`, "acknowledged", "")
		op.seesPhase("held")
		if home := s.Members[0].Home; home != nil {
			op.order(fmt.Sprintf(`{"kind": "look", "at": {"X": %f, "Y": %f}}`, home.X, home.Y), "acknowledged", "")
		}
		op.order(`{"kind": "return"}`, "acknowledged", "")
		if s = op.seesPhase("finished"); t.Failed() || !strings.Contains(s.Lines[len(s.Lines)-1].Text, loop.Recalled) {
			t.Errorf("its events are %v", s.Lines)
			cancel()
		}
	}()
	var orders []string
	for _, r := range afloat(ctx, t, w, o, (*node.Worker).Do, func() {}) {
		if order, ok := r.Body.(*survey.Order); ok {
			orders = append(orders, string(order.Verb))
		}
	}
	if <-done; strings.Join(orders, " ") != "hold start hold look return" {
		t.Errorf("the file has the orders %v", orders)
	}
	cancel()
}

// Browsers ask for layers until their sockets are full, and read no more.
func TestALeakIsActedOnWhileBrowsersStall(t *testing.T) {
	t.Parallel()
	w, o := newDive(t)
	address := freeAddress()
	o.Console = &console.Options{Address: address, Log: slog.New(slog.DiscardHandler)}
	stalled := make(chan struct{})
	go func() {
		defer close(stalled)
		operator{t, address}.until("samples", func(s screen) bool { return s.Samples > 20 })
		for _, path := range []string{"state", "layer?name=cover", "layer?name=uncertainty"} {
			browser := must(net.Dial("tcp", address))
			t.Cleanup(func() { browser.Close() })
			requests := strings.Repeat("GET /api/"+path+" HTTP/1.1\r\nHost: localhost\r\n\r\n", 1000)
			must(io.WriteString(browser, requests))
			must(browser.Read(make([]byte, 1))) // the answers have begun
			for err := error(nil); err == nil; _, err = io.WriteString(browser, requests) {
				must(0, browser.SetWriteDeadline(time.Now().Add(200*time.Millisecond)))
			}
		}
	}()
	o.Mission.Distance = 1e5
	var memory loop.Memory
	for _, r := range afloat(t.Context(), t, w, o, (*node.Worker).Do, func() {
		select {
		case <-stalled:
			stalled = nil
			w.Vehicle.Fail(ardusub.Leak)
		default:
		}
	}) {
		memory.Apply(r)
	}
	if memory.EndReason() != loop.Leaking {
		t.Errorf("the survey ended: %s", memory.EndReason())
	}
}

func TestAConsoleThatCannotOpenStopsANewSurveyButNotOneThatIsResumed(t *testing.T) {
	t.Parallel()
	w, o := newDive(t)
	taken := must(net.Listen("tcp", "127.0.0.1:0"))
	defer taken.Close()
	busy := o
	busy.Console = &console.Options{Address: taken.Addr().String()}
	if _, err := node.Run(t.Context(), busy); err == nil || !strings.Contains(err.Error(), "--console") {
		t.Fatal(err)
	}
	var records []int
	for _, o := range []node.Options{o, busy} {
		ctx, cancel := context.WithCancel(t.Context())
		until := w.Now + time.Minute
		o.AutoStart = false
		records = append(records, len(afloat(ctx, t, w, o, (*node.Worker).Do, func() {
			if w.Now > until {
				cancel()
			}
		})))
		cancel()
	}
	if records[1] <= records[0] {
		t.Errorf("records: %v", records)
	}
}
