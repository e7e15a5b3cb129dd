package faults

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/site/geo"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var shared reefs

func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "reefs"))
	defer os.RemoveAll(dir)
	shared = reefsIn(context.Background(), dir)
	m.Run()
}

func TestHundredsOfSeedsBreakNoRuleAndMeetEveryFault(t *testing.T) {
	tally := must(Campaign(t.Context(), sim.Options{}, Seeds{0, 299}, nil))
	for _, v := range tally.Violations {
		t.Errorf("%v; replay it with: reefnode sim --faults %d --out replay", v, v.Seed)
	}
	states := map[string]int{}
	for kind, counts := range tally.Coverage {
		if len(counts) == 0 {
			t.Errorf("no %q struck", kind)
		}
		for state, n := range counts {
			states[state] += n
		}
	}
	if len(states) != len(States) || slices.Min(tally.Checked[:]) < tally.Runs || 3*tally.Overlapping < tally.Struck || 10*tally.Brief > tally.Runs {
		t.Errorf("the faults do not bite:\n%v", tally)
	}
}

func TestASeedIsOneRunAloneOrInACampaignOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	seeds, alone := Seeds{8, 10}, newTally(Seeds{8, 10})
	together := must(Campaign(t.Context(), sim.Options{}, seeds, nil))
	runtime.GOMAXPROCS(1)
	for seed := seeds.First; seed <= seeds.Last; seed++ {
		summary, result, err := Run(t.Context(), sim.Options{Out: t.TempDir()}, seed)
		if err != nil || summary.Faults != result {
			t.Fatalf("seed %d: %v", seed, err)
		}
		alone.add(result)
	}
	if !reflect.DeepEqual(alone, together) {
		t.Errorf("alone:\n%v\ntogether:\n%v", alone, together)
	}
}

// rigged begins a plain survey with a schedule of the test's own.
func rigged(tb *testing.T, schedule ...Fault) *trial {
	w, mission := must(shared[0]()), survey.DefaultMission()
	scene := w.Scene()
	scene.Sensors, mission.Distance, mission.Planner = sim.Spectrometer, 600, "lawnmower"
	fleet := must(sim.NewFleet(w.With(scene), scene.Start, mission, sim.Company{}))
	t := newTrial(1)
	t.Prepare(fleet)
	t.Schedule = schedule
	must(0, t.begin(must(fleet.Create(tb.TempDir()))[0]))
	tb.Cleanup(func() { t.disk.Close() })
	return t
}

func (t *trial) runUntil(end time.Duration) {
	for !t.over && t.Violation == nil && t.world.Now < end {
		t.step()
	}
}

// mislead gives the real loop another mission than the checks hold it to.
func (t *trial) mislead(change func(*survey.Mission)) {
	mission := t.mission
	change(&mission)
	t.flight.Core.Loop = loop.New(t.world.Site, mission, loop.Memory{}, t.flight.Options)
}

// deafen keeps the node from hearing the autopilot, though the witness does, and
// tells it something else instead.
func (t *trial) deafen(steps int, instead ...loop.Event) {
	for ; steps > 0 && t.Violation == nil; steps-- {
		t.inject()
		telemetry, _ := t.world.Step()
		t.flight.Core.Advance(sim.Step)
		t.hear(telemetry)
		at := t.world.Vehicle.Truth()
		for _, e := range append(instead, loop.Position{At: at.At, Depth: at.Depth, Valid: true, Boot: t.world.Now}) {
			t.flight.Core.Handle(e)
		}
		t.flight.Sense(nil, nil)
		t.record()
		t.wire.out.deliver(t.world.Now, t.world.Vehicle.Receive)
		t.checkRecovery()
	}
}

func TestEachCheckFailsWhenItsRuleIsBroken(t *testing.T) {
	const minute = time.Minute
	guided := loop.Heartbeat{Kind: loop.Sub, Armed: true, Mode: loop.Guided}
	hold := loop.Order{Verb: survey.Hold}
	at := func(kind Kind, what string) []Fault {
		return []Fault{{Kind: kind, What: what, Cue: Launch, After: 60, ForGood: kind != Takeover}}
	}
	sample := func(t *trial) *survey.Sample { return t.archive.samples[0].Sample }
	for name, c := range map[string]struct {
		rule     Rule
		says     string
		schedule []Fault
		breakIt  func(*trial)
	}{
		"nothing": {breakIt: func(*trial) {}},
		"a mark ignored": {Legs, "of a hazard", nil, func(t *trial) {
			t.runUntil(10 * time.Second)
			route := t.flight.Core.Loop.Route()
			t.legs.marks = append(t.legs.marks, survey.Mark{At: t.world.Site.Grid.Unproject(route[len(route)-1]), Half: 60})
		}},
		"too deep a leg": {Legs, "it sent a depth", nil, func(t *trial) {
			t.mislead(func(m *survey.Mission) { m.Altitude = 1 })
		}},
		"a leg from the wrong place": {Legs, "from the autopilot's", nil, func(t *trial) {
			t.runUntil(minute)
			t.flight.Core.Loop.Memory().Offset = geo.XY{X: 2}
			t.runUntil(minute + time.Second)
			t.flight.Core.Handle(hold)
		}},
		"a takeover ignored": {Authority, "had shown a takeover", at(Takeover, "MANUAL"), func(t *trial) {
			t.runUntil(minute)
			t.deafen(10, guided)
			t.flight.Core.Handle(hold)
		}},
		"a takeover forgotten in a restart": {Authority, "had shown a takeover", at(Takeover, "MANUAL"), func(t *trial) {
			t.runUntil(minute)
			before := *t.flight.Core.Loop.Memory()
			t.runUntil(minute + 3*time.Second)
			t.pilot.act(t, &Fault{Kind: HandBack})
			t.pilot.present = false
			t.start(t.flight.Worker, before)
		}},
		"a runaway": {Recovery, runaway, at(PositionLoss, ""), func(t *trial) {
			t.runUntil(minute)
			t.flight.Send = func([]byte) {} // nothing that it decides is sent
		}},
		"a leak ignored": {Recovery, leaking, at(Leak, ""), func(t *trial) {
			t.runUntil(minute)
			t.deafen(100, guided)
		}},
		"a flat battery ignored": {Recovery, empty, at(FlatBattery, ""), func(t *trial) {
			t.mislead(func(m *survey.Mission) { m.Reserve = 0 })
		}},
		"the way home overspent": {Recovery, tooFar, nil, func(t *trial) { t.mission.Distance = 200 }},
		"a vehicle let go": {Recovery, "nobody had taken", nil, func(t *trial) {
			t.runUntil(minute)
			t.flight.Core.Handle(loop.Heartbeat{Kind: loop.Sub, Armed: true})
		}},
		"no end": {Recovery, "has not ended", nil, func(t *trial) { t.limit = minute }},
		"a sample not kept": {Samples, "is not the node's sample", nil, func(t *trial) {
			t.runUntil(minute)
			t.archive.note(survey.Record{Body: sample(t)}, t.world.Now)
			t.process.recorder.Keep(survey.Record{Body: &survey.Skipped{}})
		}},
		"a sample kept twice": {Samples, "is not the node's sample", nil, func(t *trial) {
			t.runUntil(minute)
			t.archive.records++
			t.process.recorder.Keep(survey.Record{Body: sample(t)})
		}},
		"a commit undone": {Samples, "were committed", nil, func(t *trial) {
			t.runUntil(minute)
			old := must(os.ReadFile(t.disk.Path()))
			t.runUntil(2 * minute)
			t.kill(time.Second)
			must(0, os.WriteFile(t.disk.Path(), old, 0o666))
		}},
		"a sample in the live map alone": {Map, "sums", nil, func(t *trial) {
			t.runUntil(minute)
			t.flight.Worker.Add(sample(t))
		}},
		"a refit not recorded": {Map, "cover", nil, func(t *trial) {
			t.runUntil(8 * minute)
			t.commit()
			t.flight.Worker.Map.Refit()
			t.kill(time.Second)
		}},
	} {
		t.Run(name, func(tb *testing.T) {
			t := rigged(tb, c.schedule...)
			c.breakIt(t)
			t.runUntil(time.Hour)
			t.end()
			if v := t.Violation; c.says == "" && v != nil || c.says != "" && (v == nil || v.Rule != c.rule || !strings.Contains(v.Detail, c.says)) {
				tb.Errorf("the violation is %v", v)
			}
		})
	}
}

func TestTheSlowGeometryAgreesWithTheChart(t *testing.T) {
	trial, rng := rigged(t), rand.New(rand.NewPCG(1, 1))
	c, barred := trial.legs.chart, 0
	for range 300 {
		from := c.Grid.Centre(rng.IntN(c.Grid.Cells()))
		way := toward(360*rng.Float64(), 70*rng.Float64())
		to := geo.XY{X: from.X + way.X, Y: from.Y + way.Y}
		// The chart's margin is a square, and so up to √2 wider.
		nearest, passes := trial.around(from, to, 0, 20).closed, c.Clear(from, to, 5)
		if passes && nearest < 5 || !passes && nearest > 5*math.Sqrt2+0.2 {
			t.Errorf("from %v to %v: %.1f m from a hazard, and clear is %v", from, to, nearest, passes)
		}
		if !passes {
			barred++
		}
	}
	if barred < 50 || barred > 250 {
		t.Errorf("%d legs were barred", barred)
	}
}

func TestATornCommitIsWhollyThereOrWhollyAbsent(t *testing.T) {
	path, rng, lengths := filepath.Join(t.TempDir(), "s.db"), rand.New(rand.NewPCG(1, 1)), map[uint64]int{}
	batch := slices.Repeat([]survey.Record{{Body: &survey.Sample{Spectrum: make([]float32, 100)}}}, 10)
	file := must(survey.Create(path, survey.Header{Simulated: true}, nil))
	must(0, file.Append(batch))
	before := must(os.ReadFile(path))
	must(0, file.Append(batch))
	must(0, file.Close())
	after := must(os.ReadFile(path))
	for range 100 {
		must(0, os.WriteFile(path, tear(before, after, rng), 0o666))
		file = must(survey.Resume(path))
		lengths[file.Len()]++
		file.Close()
	}
	if lengths[10] == 0 || lengths[20] == 0 || len(lengths) != 2 {
		t.Errorf("the files had these numbers of records: %v", lengths)
	}
}

func FuzzParseSeeds(f *testing.F) {
	for _, text := range []string{"0", "0-9999", "5-4", "-1", "1-", "18446744073709551615", "0-18446744073709551615"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := ParseSeeds(text); err == nil && (s.Last < s.First || s.Last-s.First >= mostSeeds || text[0] == '-') {
			t.Errorf("%q gave %v", text, s)
		}
	})
}
