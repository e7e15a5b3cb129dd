//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"reefnode/drivers/port"
	"reefnode/estimator"
	"reefnode/node/console"
	"reefnode/node/survey"
	"reefnode/report"
	"reefnode/sim/demo"
	"reefnode/site/raster"
)

// screen is a console, as its page sees it.
type screen struct {
	*testing.T
	address string
	presses int
}

type ticket struct {
	Key  string
	Fate console.Fate
	Why  string
}

type shown struct {
	console.View
	Tickets []ticket
}

func newScreen(t *testing.T) *screen {
	probe := must(net.Listen("tcp", "127.0.0.1:0"))
	defer probe.Close()
	return &screen{T: t, address: probe.Addr().String()}
}

// until polls the state until it is as wanted.
func (s *screen) until(what string, wanted func(shown) bool) (state shown) {
	s.Helper()
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if answer, err := http.Get("http://" + s.address + "/api/state"); err == nil {
			state = shown{}
			err = json.NewDecoder(answer.Body).Decode(&state)
			if answer.Body.Close(); err == nil && wanted(state) {
				return state
			}
		}
	}
	s.Fatalf("never %s: %+v, %+v", what, state, state.Dive)
	return state
}

// press sends an action twice, as a page does when it hears nothing, and returns its fate.
func (s *screen) press(a console.Action) (settled ticket) {
	s.Helper()
	s.presses++
	key := fmt.Sprint(s.presses)
	for range 2 {
		body := must(json.Marshal(struct {
			console.Action
			Key string `json:"key"`
		}{a, key}))
		must(http.Post("http://"+s.address+"/api/action", "application/json", bytes.NewReader(body))).Body.Close()
	}
	s.until("settled: "+string(a.Kind), func(state shown) bool {
		i := slices.IndexFunc(state.Tickets, func(t ticket) bool { return t.Key == key && t.Fate != console.Sent })
		if i >= 0 {
			settled = state.Tickets[i]
		}
		return i >= 0
	})
	return settled
}

func (s *screen) want(fate console.Fate, a console.Action) {
	s.Helper()
	if got := s.press(a); got.Fate != fate {
		s.Fatalf("%s is %s, not %s: %s", a.Kind, got.Fate, fate, got.Why)
	}
}

// noisyCable joins two pseudo-terminals. Of the pieces that cross it, one in ten
// is lost, has a bit flipped, or is followed by garbage, and one in three comes
// again, then or much later.
func noisyCable(t *testing.T, a, b string) {
	ends := []*port.Port{must(port.Open("pty:"+a, nil)), must(port.Open("pty:"+b, nil))}
	var carrying sync.WaitGroup
	for i, from := range ends {
		rng, to := rand.New(rand.NewPCG(8, uint64(i))), ends[1-i]
		carrying.Go(func() {
			var earlier [][]byte
			for chunk := range from.Received() {
				data := slices.Clone(chunk.Data)
				switch earlier = append(earlier, chunk.Data); rng.IntN(10) {
				case 0:
					data = nil
				case 1:
					data[rng.IntN(len(data))] ^= 1 << rng.IntN(8)
				case 2:
					for range 1 + rng.IntN(40) {
						data = append(data, byte(rng.Uint32()))
					}
				case 3:
					data = append(data, data...)
				case 4, 5:
					data = append(data, earlier[rng.IntN(len(earlier))]...)
				}
				to.Send(data)
			}
		})
	}
	t.Cleanup(func() { ends[0].Close(); ends[1].Close(); carrying.Wait() })
}

func (p *process) interrupt(t *testing.T) {
	t.Helper()
	must(0, p.Process.Signal(os.Interrupt))
	if <-p.done; !p.ProcessState.Success() {
		t.Fatal(p)
	}
}

func recordsOf[T survey.Body](path string) (found []T) {
	f := must(survey.Open(path))
	defer f.Close()
	must(0, f.Replay(0, func(r survey.Record) error {
		if body, ok := r.Body.(T); ok {
			found = append(found, body)
		}
		return nil
	}))
	return found
}

// coverOf exports a survey, and reads its map on the site's grid.
func coverOf(t *testing.T, path string) []float32 {
	out := filepath.Join(t.TempDir(), "map")
	reefnode[report.Summary](t, "export", path, "--out", out)
	f := must(raster.Open(filepath.Join(out, "cover.tif")))
	defer f.Close()
	return slices.Concat(must(f.Mean(mapOf(path).Site().Grid))...)
}

func mapOf(path string) *estimator.Map {
	f := must(survey.Open(path))
	defer f.Close()
	return must(report.FromSurveys(f)).Map
}

func apart(a, b []float32) float64 {
	var sum, count float64
	for i := range a {
		if d := float64(a[i] - b[i]); !math.IsNaN(d) {
			sum, count = sum+d*d, count+1
		}
	}
	return math.Sqrt(sum / count)
}

func TestATabletFollowsAVehicleOverANoisyCable(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	scene, autopilot := must(demo.Generate(t.Context(), dir, 4, 24)), freeAddress()
	reefnode[any](t, "key", in("key"))
	noisyCable(t, in("wet"), in("dry"))
	aboard, held := newScreen(t), newScreen(t)

	hil := start(t.Context(), t, "armed in GUIDED", "hil", scene.Site, "--truth-cover", scene.TruthCover, "--truth-spectra", scene.TruthSpectra,
		"--start", scene.Start.String(), "--autopilot", "udp-listen:"+autopilot, "--spectrometer", "pty:"+in("tty"), "--speedup", "40")
	t.Cleanup(func() { _ = hil.Wait() }) // it is killed
	vehicle := spawn(t, "run", scene.Site, "--survey", in("vehicle.db"), "--autopilot", "udp:"+autopilot, "--spectrometer", "serial:"+in("tty")+":115200",
		"--distance", "20000", "--link", "serial:"+in("wet")+":115200", "--link-key", in("key"), "--console", aboard.address)
	command := []string{"tablet", scene.Site, "--survey", in("tablet.db"), "--link", "serial:" + in("dry") + ":115200", "--link-key", in("key"), "--console", held.address}
	tablet := spawn(t, command...)
	order := func(kind console.Kind, fate console.Fate) {
		t.Helper()
		state := held.until("hearing the vehicle", func(s shown) bool { return len(s.Members) == 1 && !s.Members[0].Stale })
		held.want(fate, console.Action{Kind: kind, To: state.Members[0].ID})
	}
	flown := func(metres float64) {
		aboard.until("flown far enough", func(s shown) bool { return len(s.Members) > 0 && s.Members[0].Budgets[0].Left < 20000-metres })
	}

	order(console.Hold, console.Refused) // it is not steering yet
	order(console.Start, console.Acknowledged)
	flown(200)
	held.until("showing the route", func(s shown) bool { return s.Members[0].Phase == "steering" && len(s.Members[0].Plan) > 0 })
	must(0, tablet.Process.Kill())
	<-tablet.done
	midway := coverOf(t, in("tablet.db"))
	flown(700)
	tablet = spawn(t, command...)
	order(console.Return, console.Acknowledged)
	// The vehicle stays up until the tablet holds all that it has.
	if <-vehicle.done; !vehicle.ProcessState.Success() {
		t.Fatal(vehicle)
	}
	tablet.interrupt(t)

	var orders []survey.Verb
	for _, o := range recordsOf[*survey.Order](in("vehicle.db")) {
		orders = append(orders, o.Verb)
	}
	if !slices.Equal(orders, []survey.Verb{survey.Hold, survey.Start, survey.Return}) {
		t.Errorf("the vehicle acted on %v", orders)
	}
	if !slices.ContainsFunc(recordsOf[*survey.Skipped](in("tablet.db")), func(s *survey.Skipped) bool { return s.Counts["link: garbage bytes"] > 0 }) {
		t.Error("the tablet counted no noise")
	}
	theirs := coverOf(t, in("vehicle.db"))
	before, after := apart(midway, theirs), apart(coverOf(t, in("tablet.db")), theirs)
	t.Logf("the tablet's cover is %.4f from the vehicle's at the kill, and %.4f at the end", before, after)
	// What is left is the rounding of the summaries, and each end's own refit.
	if mine, theirs := mapOf(in("tablet.db")).Sampled(), mapOf(in("vehicle.db")).Sampled(); mine != theirs || !(after < 0.015 && before > 3*after) {
		t.Errorf("it did not catch up: it has %d of %d cells", mine, theirs)
	}
}
