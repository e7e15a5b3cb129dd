// Package swim is a simulated diver, who follows a tablet's loop through a
// replayed scene and logs by eye what is really there.
package swim

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/sim"
	"reefnode/site/geo"
)

// Diver is the truth about a diver, which the tablet is not told.
type Diver struct {
	Speed   float64 // m/s through the water
	Current geo.XY  // m/s, slower than Speed
	Stay    time.Duration
	// With a Receiver, positions are out by a wandering error of Noise metres each
	// way. Without one the diver finds each landmark, and presses the button there.
	Receiver bool
	Noise    float64
	Seed     uint64
}

// Result is a swim that has ended.
type Result struct {
	Worker  *node.Worker
	Memory  *loop.Memory
	Records []survey.Record
	Took    time.Duration
	Missed  float64 // metres from the exit
}

// ErrLost is a swim that has not ended at three times its budget.
var ErrLost = errors.New("the diver never reached the exit")

// Run swims a mission from its entry.
func Run(w *sim.World, m survey.Mission, d Diver) (*Result, error) {
	worker, err := node.NewWorker(w.Site, m)
	if err != nil {
		return nil, err
	}
	defer worker.Close()
	l := loop.New(w.Site, m, loop.Memory{}, loop.Options{Diver: &loop.Diver{Receiver: d.Receiver, AutoStart: true}})
	r := &Result{Worker: worker, Memory: l.Memory()}
	send := func(events ...loop.Event) {
		for ; len(events) > 0; events = events[1:] {
			for _, c := range l.Step(r.Took, events[0]) {
				if keep, ok := c.(loop.Keep); ok {
					r.Records = append(r.Records, keep.Record)
				} else if job, ok := c.(loop.Job); ok {
					if answer := worker.Do(job); answer != nil {
						events = append(events, answer)
					}
				}
			}
		}
	}
	rng, grid := rand.New(rand.NewPCG(d.Seed, 8)), w.Site.Grid
	body, at := planner.Vehicle{Speed: d.Speed, Current: d.Current}, grid.Project(m.Entry)
	var off geo.XY
	var stayed time.Duration
	for ; r.Memory.Phase != survey.Released; r.Took += time.Second {
		if send(loop.Clock{Now: time.Unix(1.8e9, 0).Add(r.Took)}); d.Receiver {
			const memory = 0.97 // a receiver's error lasts about half a minute
			shake := d.Noise * math.Sqrt(1-memory*memory)
			off = geo.XY{X: memory*off.X + shake*rng.NormFloat64(), Y: memory*off.Y + shake*rng.NormFloat64()}
			send(loop.Sighted{At: grid.Unproject(geo.XY{X: at.X + off.X, Y: at.Y + off.Y})})
		}
		switch g := l.Guidance(); {
		case r.Memory.Phase == survey.Standby:
			return nil, errors.New(g.Warning)
		case r.Took > 3*m.Time:
			return nil, ErrLost
		case g.There && stayed < d.Stay:
			stayed += time.Second
		case g.There:
			send(seen(w, at, g.Leg))
		case g.Next != "":
			stayed = 0
			to := geo.XY{X: g.Route[0].X - off.X, Y: g.Route[0].Y - off.Y}
			share := min(1, 1/body.Cost(at, geo.XY{}, []geo.XY{to}).Seconds)
			if at = (geo.XY{X: at.X + share*(to.X-at.X), Y: at.Y + share*(to.Y-at.Y)}); share == 1 && !d.Receiver {
				send(loop.Press{Button: loop.Here, Leg: g.Leg})
			}
		}
	}
	r.Missed = at.Distance(grid.Project(cmp.Or(m.Recovery, m.Entry)))
	return r, nil
}

// seen is the press that logs the cover at a place, or goes on if that is not known.
func seen(w *sim.World, at geo.XY, leg int) loop.Press {
	press := loop.Press{Button: loop.Skip, Leg: leg, Shares: map[string]float32{}}
	if cell, mapped := w.Site.MappedCell(at); mapped {
		for class, share := range w.Truth.CellCover(cell) {
			press.Button, press.Shares[w.Site.Classes[class]] = loop.Log, share
		}
	}
	return press
}
