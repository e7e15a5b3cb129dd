package faults

import (
	"reefnode/node"
	"reefnode/node/link"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/site/geo"
)

const bitRate = 1000

// The members of the thin link.
const vehicleEnd, tabletEnd = 0, 1

// tablet is the far end of a thin link, which gives orders and labels.
type tablet struct {
	*sim.Tablet
	medium *link.Medium
}

func newTablet(t *trial) *tablet {
	watching := survey.DefaultMission()
	watching.Model = t.mission.Model
	b := &tablet{
		Tablet: sim.NewTablet(t.world, node.NewWorkerOn(t.flight.Worker.Map.Fresh(), watching), loop.Memory{}),
		medium: link.NewMedium(2, link.Conditions{BitRate: bitRate}, t.Seed),
	}
	t.process.err = b.Core.Join(b.Worker, b.options(t, tabletEnd, t.rng.Uint64()))
	return b
}

func (b *tablet) options(t *trial, end int, origin uint64) node.LinkOptions {
	return node.LinkOptions{
		Origin: origin, SiteFile: t.world.SiteFile, Tablet: end == tabletEnd, BitRate: bitRate, Key: &link.Key{1}, Seed: t.rng.Uint64(),
		Send: func(frame []byte) { b.medium.Send(end, frame) },
	}
}

// join puts the node's new process on the link.
func (b *tablet) join(t *trial) error {
	o := b.options(t, vehicleEnd, t.disk.Origin)
	o.Committed = t.process.recorder.Committed
	return t.flight.Core.Join(t.flight.Worker, o)
}

func (b *tablet) step(t *trial) {
	c := link.Conditions{BitRate: bitRate}
	if f := t.active[ModemNoise]; f != nil {
		c.Corrupt, c.Duplicate, c.Delay = f.Size/100, f.Size/100, seconds(2)
	}
	if t.active[ModemLoss] != nil {
		c.Loss = 1
	}
	b.medium.Conditions = c
	b.medium.Step(t.world.Now, func(to int, data []byte) {
		if to == tabletEnd {
			b.Core.FromLink(data)
		} else if t.running() {
			t.flight.Core.FromLink(data)
			t.record()
		}
	})
	b.Step()
	b.Records = b.Records[:0]
}

// nearby is a place up to 60 m from the vehicle, of any depth.
func (t *trial) nearby() geo.XY {
	here, way := t.truePlace(), toward(360*t.rng.Float64(), 60*t.rng.Float64())
	return geo.XY{X: here.X + way.X, Y: here.Y + way.Y}
}

func (b *tablet) order(t *trial, verb survey.Verb) {
	b.Core.Order(0, verb, t.world.Site.Grid.Unproject(t.nearby()))
}

func (b *tablet) label(t *trial) {
	p, shares := t.nearby(), map[string]float32{}
	for class, share := range t.world.Truth.CoverAt(p) {
		shares[t.world.Site.Classes[class]] = share
	}
	_ = b.Core.Learn(&survey.Label{At: t.world.Site.Grid.Unproject(p), Shares: shares}) // off the map it is refused
}
