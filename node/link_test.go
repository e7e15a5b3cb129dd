package node_test

import (
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"reefnode/estimator"
	"reefnode/node"
	"reefnode/node/console"
	"reefnode/node/link"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/ardusub"
	"reefnode/site/geo"
)

// dive is a vehicle and a tablet on one medium, each with a survey file.
type dive struct {
	*testing.T
	*link.Medium
	world   *sim.World
	files   [2]*survey.File
	vehicle *sim.Flight
	tablet  *sim.Tablet
}

func newLinkedDive(t *testing.T, s sim.Scene, mission survey.Mission, c link.Conditions) *dive {
	d := &dive{T: t, Medium: link.NewMedium(2, c, 1), world: must(sim.NewWorld(s, 1))}
	for i, m := range []survey.Mission{mission, survey.DefaultMission()} {
		d.files[i] = must(survey.Create(filepath.Join(t.TempDir(), "dive.db"), survey.Header{Origin: uint64(1 + i), Simulated: true, Mission: m}, d.world.SiteFile))
		t.Cleanup(func() { d.files[i].Close() })
		d.restart(i)
	}
	return d
}

func (d *dive) cores() []*node.Core { return []*node.Core{d.vehicle.Core, d.tablet.Core} }

// restart kills the vehicle's node or the tablet's, with all that it has not committed.
func (d *dive) restart(i int) {
	file := d.files[i]
	worker, memory, err := node.Restore(d.world.Site, file)
	must(0, err)
	var core *node.Core
	if i == 0 {
		d.vehicle = sim.NewFlight(d.world, worker, file.Mission, memory)
		core = d.vehicle.Core
	} else {
		d.tablet = sim.NewTablet(d.world, worker, memory)
		core = d.tablet.Core
	}
	must(0, core.Join(worker, node.LinkOptions{
		Origin: file.Origin, SiteFile: d.world.SiteFile, Tablet: i == 1, BitRate: d.BitRate, Key: &link.Key{1},
		Send: func(frame []byte) { d.Send(i, frame) }, Committed: file.Len,
	}))
}

func (d *dive) commit() {
	must(0, d.files[0].Append(d.vehicle.Records))
	must(0, d.files[1].Append(d.tablet.Records))
	d.vehicle.Records, d.tablet.Records = nil, nil
}

// run commits only every ten seconds, so that a crash has much to lose.
func (d *dive) run(span time.Duration, done func() bool) bool {
	for end := d.world.Now + span; d.world.Now < end; {
		d.vehicle.Step()
		d.tablet.Step()
		d.Step(d.world.Now, func(to int, data []byte) { d.cores()[to].FromLink(data) })
		if d.world.Now%(10*time.Second) == 0 {
			d.commit()
		}
		if done != nil && done() {
			return true
		}
	}
	return false
}

func (d *dive) finish() {
	d.Helper()
	if !d.run(2*time.Hour, func() bool {
		return d.vehicle.Core.Loop.Done() && !slices.ContainsFunc(d.cores(), func(c *node.Core) bool {
			return !c.Settled() || len(c.Link.Members()) == 0 || !c.Link.Members()[0].InTouch
		})
	}) {
		d.Fatalf("it never ends: %s", d.vehicle.Said)
	}
	d.commit()
}

func (d *dive) label(dx float64, class string) {
	g := d.world.Site.Grid
	at := g.Project(d.vehicle.Core.Loop.Memory().Start)
	must(0, d.tablet.Core.Learn(&survey.Label{At: g.Unproject(geo.XY{X: at.X + dx, Y: at.Y}), Shares: map[string]float32{class: 1}}))
}

func shared(w *node.Worker) []estimator.Summary { return w.AsHeard()[len(w.Heard())].Summaries }

// weights gives each ledger's Σw by cell.
func weights(m *estimator.Map) map[estimator.Slot]float64 {
	all := map[estimator.Slot]float64{}
	for l, s := range m.Ledgers() {
		for i, cell := range s.Cells {
			all[estimator.Slot{Ledger: l, Cell: int(cell)}] = s.Sums[i*len(s.Sums)/len(s.Cells)]
		}
	}
	return all
}

func sameWeights(t *testing.T, a, b *estimator.Map, tolerance float64) {
	t.Helper()
	got, want := weights(a), weights(b)
	for slot, w := range want {
		if math.Abs(got[slot]/w-1) > tolerance || len(got) != len(want) {
			t.Fatalf("%v weighs %g, not %g; there are %d rows, not %d", slot, got[slot], w, len(got), len(want))
		}
	}
}

// The vehicle dead-reckons, so each fix moves samples that it has already shared.
func TestNoSampleIsLostOrCountedTwice(t *testing.T) {
	t.Parallel()
	s, mission := scene(t, 4), within(700)
	s.Rate, s.Vehicle, s.Drift, mission.Origin, mission.FixEvery, mission.Drift = 1, ardusub.DVLSub, 0.15, s.Start, 3*time.Minute, 1
	d := newLinkedDive(t, s, mission, link.Conditions{BitRate: 100, Loss: 0.3, Corrupt: 0.05, Duplicate: 0.05, Delay: 3 * time.Second})
	d.run(98*time.Second, nil)
	d.label(0, "kelp")
	d.label(30, "sand")
	d.run(60*time.Second, nil)
	d.restart(0)
	must(0, d.tablet.Core.Learn(&survey.Undo{}))
	d.run(110*time.Second, nil)
	d.restart(1)
	d.Cut = func(int, int) bool { return true }
	d.run(200*time.Second, nil)
	d.restart(0)
	d.run(100*time.Second, nil)
	d.Cut = nil
	d.finish()

	vehicle, tablet := d.vehicle.Worker, d.tablet.Worker
	sameWeights(t, tablet.Map, vehicle.Map, 0.16) // the link's rounding
	if len(vehicle.Map.Ledgers()[estimator.OfLabels].Cells) != 1 || !slices.Contains(vehicle.Map.Site().Classes, "kelp") {
		t.Errorf("the vehicle has the labels %v", vehicle.Map.Ledgers()[estimator.OfLabels])
	}
	if !slices.ContainsFunc(shared(vehicle), func(s estimator.Summary) bool { return s.Weight == 0 }) {
		t.Error("no fix has emptied a cell, so withdrawal is untested")
	}
	cells := vehicle.Map.Cells()
	theirs, ours := tablet.Map.Cover(cells).Mean, vehicle.Map.Cover(cells).Mean
	for i := range ours {
		if math.Abs(float64(theirs[i]-ours[i])) > 0.05 {
			t.Fatalf("the tablet has a share of %g where the vehicle has %g", theirs[i], ours[i])
		}
	}
	if got := d.tablet.Core.Link.Members()[0].Status; got.Phase != survey.Finished {
		t.Errorf("the tablet last heard %+v", got)
	}

	// Either file gives back its map, and both give the raw samples once, in either order.
	var restored [2]*node.Worker
	for i, live := range []*node.Worker{vehicle, tablet} {
		for range 2 {
			var memory loop.Memory
			restored[i], memory, _ = node.Restore(d.world.Site, d.files[i])
			if sameWeights(t, restored[i].Map, live.Map, 0); !reflect.DeepEqual(restored[i].Heard(), live.Heard()) ||
				!reflect.DeepEqual(shared(restored[i]), shared(live)) {
				t.Errorf("member %d's summaries differ after a restart", i)
			}
			restored[i].Snapshots = func(s survey.Snapshot) { must(0, d.files[i].Keep(s)) }
			node.ForceSnapshot(restored[i], memory)
			if _, kept := d.files[i].Snapshot(); !kept {
				t.Fatal("there is no snapshot")
			}
		}
	}
	must(0, restored[0].Merge(tablet))
	must(0, restored[1].Merge(vehicle))
	sameWeights(t, restored[0].Map, restored[1].Map, 0)
	sameWeights(t, restored[0].Map, vehicle.Map, 0)
	if sources := restored[1].Origins(); len(sources) != 1 || restored[1].Merge(vehicle) == nil {
		t.Errorf("the merged map is of %v, or takes a survey twice", sources)
	}
}

func TestATabletsOrdersSteerTheVehicle(t *testing.T) {
	t.Parallel()
	s, mission := scene(t, 4), survey.DefaultMission()
	s.Rate, mission.Time = 1, 20*time.Minute
	d := newLinkedDive(t, s, mission, link.Conditions{BitRate: 100, Loss: 0.3})
	g := d.world.Site.Grid
	order := func(verb survey.Verb, at geo.LatLon, state link.State, reason string) {
		t.Helper()
		d.tablet.Core.Order(0, verb, at)
		var o link.Order
		d.run(3*time.Minute, func() bool { all := d.tablet.Core.Orders(); o = all[len(all)-1]; return o.State != link.Pending })
		if o.State != state || o.Reason != reason {
			t.Fatalf("the order is %+v", o)
		}
	}
	away := func(from geo.XY) float64 { return d.vehicle.Core.Status().At.Distance(from) }
	d.run(100*time.Second, nil)
	place := d.vehicle.Core.Status().At
	d.run(100*time.Second, nil)
	order(survey.Look, geo.LatLon{Lat: s.Start.Lat + 1, Lon: s.Start.Lon}, link.Refused, loop.NotNavigable)
	order(survey.Look, g.Unproject(place), link.Obeyed, "")
	if !d.run(3*time.Minute, func() bool { return away(place) < g.Cell }) {
		t.Fatalf("it is %g m from the place", away(place))
	}
	d.run(time.Minute, nil)
	order(survey.Hold, geo.LatLon{}, link.Obeyed, "")
	place = d.vehicle.Core.Status().At
	if d.run(2*time.Minute, func() bool { return away(place) > 4 }) || !d.tablet.Core.Link.Members()[0].Status.Held {
		t.Fatalf("held, it has gone %g m", away(place))
	}
	// Left there, it comes home by itself, in time.
	d.finish()
	if m := d.vehicle.Core.Loop.Memory(); m.Reason != loop.TimeSpent || m.Elapsed > mission.Time || away(g.Project(s.Start)) > 5 {
		t.Errorf("it ends after %v, %g m from home: %s", m.Elapsed, away(g.Project(s.Start)), m.Reason)
	}
	order(survey.Start, geo.LatLon{}, link.Refused, loop.IsFinished)
}

func TestAnOrderExpiresWhileItsTabletSleeps(t *testing.T) {
	t.Parallel()
	s := scene(t, 4)
	s.Rate = 1
	d := newLinkedDive(t, s, within(5000), link.Conditions{BitRate: 1000})
	d.run(30*time.Second, nil)
	d.tablet.Core.Order(0, survey.Surface, geo.LatLon{})
	for range 3000 {
		d.vehicle.Step()
	}
	d.tablet.Core.Slept(5 * time.Minute)
	d.run(30*time.Second, nil)
	if o, m := d.tablet.Core.Orders()[0], d.vehicle.Core.Loop.Memory(); o.State != link.Expired || m.Phase != survey.Steering {
		t.Errorf("the order is %s, and the vehicle %s", o.State, m.Phase)
	}
}

func TestATabletKeepsAVehiclesLastPlaceAndSaysThatItIsOld(t *testing.T) {
	t.Parallel()
	s := scene(t, 4)
	s.Rate = 1
	d := newLinkedDive(t, s, within(5000), link.Conditions{BitRate: 100})
	view := node.TabletView(d.tablet.Core)
	watch := func(span time.Duration) console.Member {
		d.run(span, func() bool { view(); return false })
		return view().Members[0]
	}
	if m := watch(time.Minute); m.At == nil || m.Stale || !m.Orders {
		t.Fatalf("underway it is %+v", m)
	}
	d.Cut = func(int, int) bool { return true }
	if m := watch(35 * time.Second); !m.Stale || !d.tablet.Core.Link.Members()[0].InTouch {
		t.Errorf("still in touch, it is %+v", m)
	}
	d.Cut = nil
	d.vehicle.Core.Order(0, survey.Surface, geo.LatLon{})
	m, status := watch(3*time.Minute), d.vehicle.Core.Status()
	if status.Placed || m.Phase != "finished" || m.At == nil || m.At.Distance(status.At) > 1 || !m.Stale || m.Age < time.Minute || m.Orders {
		t.Errorf("finished at %+v, it is %+v", status, m)
	}
}
