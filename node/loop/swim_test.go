package loop

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

// dive is a tablet's loop in the lagoon, with stations that are given.
type dive struct {
	*testing.T
	*Loop
	guide   *planner.Guide
	mission survey.Mission
	options Options
	now     time.Duration
	wall    time.Time
	records []survey.Record
}

var entry, first, second, third = cell(3, 3), cell(8, 3), cell(8, 9), cell(3, 9)

func newDive(t *testing.T, receiver bool, budget time.Duration) *dive {
	s, m := lagoon(), survey.DefaultSwim()
	m.Time, m.Speed, m.Entry = budget, 0.5, s.Grid.Unproject(entry)
	guide, err := planner.NewGuide(s, nil, planner.Options{
		Name: "fixed", Stations: []geo.XY{first, second, third}, Start: entry, Recovery: &entry, Budget: Budget(m), Vehicle: VehicleOf(s, m),
	}, planner.Swimmer{Dwell: m.Dwell.Seconds(), Deepest: m.DepthLimit, Chart: s.Chart})
	if err != nil {
		t.Fatal(err)
	}
	d := &dive{T: t, guide: guide, mission: m, options: Options{Diver: &Diver{Receiver: receiver}}, wall: time.Unix(1.8e9, 0)}
	d.restart(0)
	return d
}

// restart makes the loop again from its records, after some time down.
func (d *dive) restart(down time.Duration) {
	var m Memory
	for _, r := range d.records {
		m.Apply(r)
	}
	d.Loop, d.now, d.wall = New(lagoon(), d.mission, m, d.options), m.Time, d.wall.Add(down)
	d.pass(1)
}

func (d *dive) send(events ...Event) {
	for ; len(events) > 0; events = events[1:] {
		for _, c := range d.Step(d.now, events[0]) {
			switch c := c.(type) {
			case Keep:
				d.records = append(d.records, c.Record)
			case Plan:
				plan, err := d.guide.Next(planner.SwimRequest{Request: c.Request, Skipped: c.Skipped, Keep: c.Keep})
				events = append(events, Routed{ID: c.ID, SwimPlan: plan, Err: err})
			case Goto, SetMode, Ascend:
				d.Fatalf("a tablet sent %#v", c)
			}
		}
	}
}

// pass spends some seconds, with the events in each.
func (d *dive) pass(seconds int, events ...Event) {
	for range seconds {
		d.now, d.wall = d.now+time.Second, d.wall.Add(time.Second)
		d.send(append([]Event{Clock{d.wall}}, events...)...)
	}
}

func seenAt(p geo.XY) Sighted { return Sighted{At: lagoon().Grid.Unproject(p)} }

func (d *dive) swimTo(to geo.XY) {
	for from := d.place(); from.Distance(to) > 0.5; d.pass(1, seenAt(from)) {
		from = between(from, to, 0.5/from.Distance(to))
	}
}

// press wants an answer that holds some text.
func (d *dive) press(b Button, obeyed bool, text string) {
	d.Helper()
	d.send(Press{Button: b, Leg: d.Guidance().Leg, Shares: map[string]float32{"coral": 0.75, "sand": 0.25}})
	if a := d.Answered(); a.Obeyed != obeyed || !strings.Contains(a.Text, text) {
		d.Fatalf("want %v, %q; got %+v", obeyed, text, a)
	}
}

func (d *dive) wantBound(next Landmark, to geo.XY, there bool) Guidance {
	d.Helper()
	g := d.Guidance()
	if g.Next != next || g.Route[0].Distance(to) > 0.01 || g.There != there {
		d.Fatalf("want the %s at %v, there: %v; got %+v", next, to, there, g)
	}
	return g
}

func kept[T survey.Body](d *dive) (found []T) {
	for _, r := range d.records {
		if body, ok := r.Body.(T); ok {
			found = append(found, body)
		}
	}
	return found
}

func isAt(at geo.LatLon, p geo.XY) bool { return lagoon().Grid.Project(at).Distance(p) < 0.6 }

func TestADiverWithNoReceiverGoesByTheirOwnWord(t *testing.T) {
	d := newDive(t, false, time.Hour)
	d.press(Log, false, "no position")
	d.press(Skip, false, "not begun")
	d.press(Here, true, "starting")
	if g := d.wantBound(AtStation, first, false); math.Abs(g.Bearing-90) > 0.1 || math.Abs(g.Range-50) > 0.01 || g.Station != 1 {
		t.Errorf("50 m east is %+v", g)
	}
	d.pass(100)
	d.press(Log, false, "press I am at the station")
	tapped := d.Guidance().Leg
	d.press(Here, true, "at the station")
	// However long they stay, the next press is of this station.
	d.pass(200)
	d.press(Log, true, "logged coral 75%, sand 25%")
	if d.send(Press{Button: Here, Leg: tapped}); d.Answered().Obeyed {
		t.Error("a press for an earlier leg was obeyed")
	}
	d.press(Log, false, "no position")
	d.wantBound(AtStation, second, false)
	d.press(Skip, true, "next station")
	d.wantBound(AtStation, third, false)
	d.press(Here, true, "at the station")
	d.pass(301)
	d.press(Log, false, "no position")
	d.press(Here, true, "at the station")
	d.press(Log, true, "logged")
	d.wantBound(AtExit, entry, false)
	d.press(Here, true, "at the exit")
	labels := kept[*survey.Label](d)
	if len(labels) != 2 || !isAt(labels[0].At, first) || !isAt(labels[1].At, third) || len(d.memory.Visited) != 2 || d.memory.EndReason() != NothingLeft {
		t.Errorf("it logged %+v, and ended as %+v", labels, d.memory)
	}
	d.press(Here, false, "over")
}

func TestEveryPressCanBeUndone(t *testing.T) {
	d := newDive(t, false, time.Hour)
	var before []Guidance
	for _, b := range []Button{Here, Here, Log, Skip, Here, Home, Here} {
		before = append(before, d.Guidance())
		d.press(b, true, "")
	}
	for _, want := range slices.Backward(before) {
		d.press(Undo, true, "undid")
		got := d.Guidance()
		if got.Next != want.Next || got.Station != want.Station || got.There != want.There || got.Declared != want.Declared ||
			got.Undo != want.Undo || math.Abs(got.Range-want.Range) > 0.01 {
			t.Fatalf("undone, it is %+v, and was %+v", got, want)
		}
	}
	d.press(Undo, false, "nothing")
	if d.pass(600); d.memory.Labels != 0 || d.Guidance().Left != 3600 {
		t.Errorf("%d labels stand, with %g s left", d.memory.Labels, d.Guidance().Left)
	}
}

func TestAStalePositionPlacesNothing(t *testing.T) {
	d := newDive(t, true, time.Hour)
	d.pass(1, seenAt(entry))
	d.press(Here, true, "")
	d.press(Here, false, "50 m away")
	d.swimTo(cell(5, 3))
	d.pass(1, seenAt(cell(5, 12)))
	d.press(Log, true, "logged")
	if g := d.wantBound(AtStation, first, false); !isAt(kept[*survey.Label](d)[0].At, cell(5, 3)) || !g.Live {
		t.Errorf("one wild position was believed: %+v", g)
	}
	for name, spoil := range map[string]func(){
		"nothing from the receiver": func() { d.pass(6) },
		"no fix":                    func() { d.pass(1, Sighted{Fault: "no fix"}) },
		"asleep":                    func() { d.wall = d.wall.Add(time.Minute); d.pass(1) },
	} {
		d.pass(1, seenAt(cell(5, 3)))
		spoil()
		d.press(Log, false, "no position")
		if d.pass(1, reading(0.2, 0.3)); !strings.Contains(d.Guidance().Doubt, name) || !slices.Contains(d.Hazards(), PositionStale) {
			t.Errorf("%s: %+v", name, d.Guidance())
		}
	}
	if d.memory.Samples != 0 || d.memory.Rejected[NoPosition] != 3 {
		t.Errorf("%d spectra were placed, and %v rejected", d.memory.Samples, d.memory.Rejected)
	}
	d.press(Here, true, "at the station")
	if d.press(Log, true, "logged"); !isAt(kept[*survey.Label](d)[1].At, first) {
		t.Error("the diver's word did not place the label")
	}
}

func TestAReceiverLeadsRoundWithNoPresses(t *testing.T) {
	d := newDive(t, true, time.Hour)
	d.options.Diver.AutoStart, d.options.Diver.Variation = true, new(8.0)
	d.pass(3)
	d.pass(1, seenAt(entry))
	d.swimTo(plus(cell(5, 3), geo.XY{Y: -6}))
	if g := d.Guidance(); math.Abs(g.OffTrack-6) > 0.5 || math.Abs(g.Bearing-*g.Magnetic-8) > 1e-6 {
		t.Errorf("6 m right of the leg is %+v", g)
	}
	for _, station := range []geo.XY{first, second, third} {
		d.swimTo(station)
		d.wantBound(AtStation, station, true)
		d.pass(60, reading(0.2, 0.3), seenAt(station))
	}
	if d.swimTo(entry); d.memory.Phase != survey.Released || len(d.memory.Visited) != 3 || d.memory.Samples != 180 {
		t.Errorf("it ended as %+v", d.memory)
	}
}

func TestSpectraWaitUntilTheDiversWordCannotBeUndone(t *testing.T) {
	d := newDive(t, false, time.Hour)
	d.Loop.options.Spectrometer = true
	d.press(Here, true, "")
	d.pass(5, reading(0.2, 0.3))
	d.press(Here, true, "")
	d.pass(5, reading(0.2, 0.3))
	d.press(Undo, true, "the arrival")
	d.press(Here, true, "")
	d.pass(40, reading(0.2, 0.3))
	d.press(Skip, true, "10 of 10 spectra kept")
	d.pass(5, reading(0.2, 0.3))
	samples := kept[*survey.Sample](d)
	if len(samples) != 10 || slices.ContainsFunc(samples, func(s *survey.Sample) bool { return !isAt(s.At, first) || s.Depth != 9 }) {
		t.Errorf("it kept %d: %+v", len(samples), samples[0])
	}
}

func TestTheWayBackIsKeptWhateverTheDiverDoes(t *testing.T) {
	for name, dawdle := range map[string]func(*dive){
		"staying at a station": func(d *dive) { d.pass(1) },
		"and restarting":       func(d *dive) { d.restart(time.Second) },
		"swimming away":        func(d *dive) { d.pass(1, seenAt(plus(d.place(), geo.XY{X: 0.01, Y: -0.5}))) },
	} {
		d := newDive(t, false, 700*time.Second)
		d.press(Here, true, "")
		d.pass(100)
		d.press(Here, true, "at the station")
		for d.memory.Phase == survey.Steering {
			dawdle(d)
		}
		g := d.wantBound(AtExit, entry, false)
		if need := g.Range / 0.5; g.Left < 1.15*need || g.Warning != "Time to go back" || g.Left > 4*need {
			t.Errorf("%s: it turned with %.0f s left for %.0f s: %+v", name, g.Left, need, g)
		}
	}
}

func TestTimeRunsOnWhileTheTabletIsDown(t *testing.T) {
	d := newDive(t, false, 20*time.Minute)
	d.press(Here, true, "")
	d.press(Here, true, "")
	d.press(Log, true, "")
	d.restart(5 * time.Minute)
	if g := d.wantBound(AtStation, second, false); g.Left != 899 || g.Station != 2 || g.Undo != "label 1" {
		t.Errorf("it resumed as %+v", g)
	}
	d.restart(16 * time.Minute)
	if g := d.wantBound(AtExit, entry, false); !strings.Contains(g.Warning, "Time was up") || d.memory.Alerts[Late] != 1 {
		t.Errorf("over its time it is %+v", g)
	}
}

func TestADiverAdriftIsStillPointedAtTheExit(t *testing.T) {
	d := newDive(t, true, time.Hour)
	d.pass(5, seenAt(plus(entry, geo.XY{X: -900})))
	d.press(Here, true, "")
	if g := d.wantBound(AtEntry, entry, false); !strings.HasPrefix(g.Warning, "Cannot start") {
		t.Errorf("far from the site it is %+v", g)
	}
	d.pass(2, seenAt(entry))
	d.press(Here, true, "")
	d.pass(5, seenAt(plus(entry, geo.XY{X: -60})))
	if g := d.Guidance(); g.Warning != "Outside the charted water" || g.Next != AtTurn {
		t.Errorf("off the chart it is %+v", g)
	}
	d.pass(5, seenAt(plus(entry, geo.XY{X: -400})))
	if g := d.wantBound(AtExit, entry, false); !strings.HasPrefix(g.Warning, "Straight line") {
		t.Errorf("adrift it is %+v", g)
	}
}

func TestAMistakenTurnAtTheExitCanBeUndone(t *testing.T) {
	d := newDive(t, true, time.Hour)
	d.pass(1, seenAt(entry))
	d.press(Here, true, "")
	d.press(Home, true, "")
	if d.pass(2, seenAt(entry)); d.memory.EndReason() != Turned {
		t.Fatalf("it is %s", d.memory.Phase)
	}
	d.press(Undo, true, "the turn")
	d.wantBound(AtStation, first, false)
}

func TestADiverIsToldOfDeepWaterBetweenStations(t *testing.T) {
	d := newDive(t, false, time.Hour)
	d.Loop.mission.DepthLimit = 8
	if d.press(Here, true, ""); d.Guidance().Warning != "Seabed to 10 m ahead: stay above 8 m" {
		t.Error(d.Guidance().Warning)
	}
	d.press(Here, true, "at the station")
	for d.memory.Phase == survey.Steering {
		d.pass(10)
	}
	if got := d.Guidance().Warning; got != "Time to go back. Seabed to 10 m ahead: stay above 8 m" {
		t.Error("on the way back:", got)
	}
}

func TestAStrayUndoCannotRestartTheClock(t *testing.T) {
	d := newDive(t, true, time.Hour)
	d.pass(1, seenAt(entry))
	d.press(Here, true, "starting")
	d.swimTo(cell(6, 3))
	d.press(Undo, false, "nothing to undo")
	if g := d.wantBound(AtStation, first, false); g.Left > 3545 {
		t.Errorf("after a minute's swim %g s are left", g.Left)
	}
}

func TestADiverWhoTurnsInMidLegIsToldThatTheArrowIsFromElsewhere(t *testing.T) {
	for name, turn := range map[string]func(*dive){
		"skip":    func(d *dive) { d.press(Skip, true, "") },
		"go home": func(d *dive) { d.press(Home, true, "") },
		"time":    func(d *dive) { d.pass(3600) },
	} {
		d := newDive(t, false, time.Hour)
		d.press(Here, true, "")
		d.press(Here, true, "at the station")
		d.press(Log, true, "")
		if d.pass(60); d.Guidance().Strayed {
			t.Errorf("%s: a diver on the leg has strayed", name)
		}
		if turn(d); !d.Guidance().Strayed {
			t.Errorf("%s: the arrow is trusted: %+v", name, d.Guidance())
		}
		if d.press(Here, true, ""); d.Guidance().Strayed {
			t.Errorf("%s: the diver's word does not place them again", name)
		}
	}
}

func TestAnyPressesLeaveAGuidanceThatHolds(t *testing.T) {
	for seed := range uint64(150) {
		rng, d := rand.New(rand.NewPCG(seed, 8)), newDive(t, seed%2 == 0, 30*time.Minute)
		for range 150 {
			before, labels := d.Guidance(), d.memory.Labels
			switch n := rng.IntN(20); {
			case n < 12:
				d.send(Press{Button: []Button{Here, Here, Log, Skip, Undo, Home}[n/2], Leg: before.Leg - rng.IntN(5)/4, Shares: map[string]float32{"sand": 1}})
			case n < 15 && d.options.Diver.Receiver:
				d.pass(2, seenAt([]geo.XY{entry, first, second, third, cell(12, 4), cell(16, 16)}[rng.IntN(6)]), reading(0.2, 0.3))
			case n == 19:
				d.restart(time.Duration(rng.IntN(60)) * time.Second)
			default:
				d.pass(rng.IntN(20), reading(0.2, 0.3))
			}
			if all := kept[*survey.Label](d); d.memory.Labels > labels && (!before.Live && !before.Declared || !isAt(all[len(all)-1].At, *before.At)) {
				t.Fatalf("seed %d: a label was placed by %+v", seed, before)
			}
			g := d.Guidance()
			if d.commanding() && (g.Next == "" || math.IsNaN(g.Bearing+g.Range+g.OffTrack+g.Home)) || d.memory.Phase == survey.Steering && g.Left < g.Home || d.memory.Labels < 0 {
				t.Fatalf("seed %d: %s, with %+v", seed, d.memory.Phase, g)
			}
		}
	}
}
