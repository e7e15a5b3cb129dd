// Package tablet is a diver's or an operator's end: the node with no autopilot.
// The link, the console, the recorder and the map are the node's own. This
// package adds the time of day, NMEA positions in, and NMEA guidance out.
package tablet

import (
	"context"
	"fmt"
	"sync"
	"time"

	"reefnode/drivers/nmea"
	"reefnode/drivers/port"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/site/geo"
)

// Options configure [Run].
type Options struct {
	node.Options // with no Autopilot
	// Position and Guidance are URLs. Either may be empty, or both the same.
	Position, Guidance string
	Target             *int     // see [nmea.Receiver]
	Variation          *float64 // see [loop.Diver]
}

// Run runs until ctx is cancelled, and returns the survey's state.
func Run(ctx context.Context, o Options) (*loop.Memory, error) {
	o.Passive, o.Diver = true, &loop.Diver{Receiver: o.Position != "", AutoStart: o.AutoStart, Variation: o.Variation}
	o.Attach = append(o.Attach, o.attach)
	return node.Run(ctx, o.Options)
}

func (o Options) attach(n *node.Node) (stop func(), err error) {
	if err := o.suits(n); err != nil {
		return nil, err
	}
	// In mid-dive a missing device must not keep the diver from the way back.
	open := port.Open
	if n.Resumed {
		open = port.Await
	}
	ports := map[string]*port.Port{}
	var serving sync.WaitGroup
	stop = func() {
		serving.Wait()
		for _, p := range ports {
			p.Close()
		}
	}
	for _, url := range []string{o.Position, o.Guidance} {
		if url == "" || ports[url] != nil {
			continue
		}
		p, err := open(url, o.Log)
		if err != nil {
			stop()
			return nil, err
		}
		ports[url] = p
	}
	serving.Go(func() { serve(n, &nmea.Receiver{Target: o.Target}, ports[o.Position], ports[o.Guidance]) })
	return stop, nil
}

const (
	clockEvery, guideEvery = 200 * time.Millisecond, time.Second
	// Sentences that queued up while the process was stalled for this long are old.
	stall = 2 * time.Second
)

// serve feeds the loop until the node stops. in and out may be nil.
func serve(n *node.Node, r *nmea.Receiver, in, out *port.Port) {
	var heard, ignored <-chan port.Chunk
	if in != nil {
		heard = in.Received()
	}
	if out != nil && out != in {
		ignored = out.Received() // an app may talk back
	}
	ticker := time.NewTicker(clockEvery)
	defer ticker.Stop()
	var last, deafUntil, guided time.Time
	for {
		var chunk port.Chunk
		select {
		case chunk = <-heard:
		case <-ignored:
		case <-ticker.C:
		}
		if n.OnLoop(context.Background(), func(c *node.Core) {
			now := time.Now()
			if now.Round(0).Sub(last.Round(0)) > stall {
				deafUntil = now.Add(clockEvery)
			}
			last, c.Skipped = now, func(totals map[string]int) {
				totals["position: garbage bytes"], totals["position: damaged sentences"] = r.Garbage, r.Damaged
			}
			c.Handle(loop.Clock{Now: now.Round(0)})
			for _, report := range r.Receive(chunk.Data, chunk.Fresh) {
				if !now.Before(deafUntil) {
					c.Handle(eventOf(report))
				}
			}
			if out != nil && now.Sub(guided) > guideEvery-clockEvery/2 {
				guided = now
				out.Send(sentences(c.Loop.Guidance(), n.Site.Grid, now))
			}
		}) != nil {
			return
		}
	}
}

func eventOf(report nmea.Report) loop.Event {
	switch r := report.(type) {
	case nmea.Fix:
		return loop.Sighted{At: geo.LatLon(r)}
	case nmea.NoFix:
		return loop.Sighted{Fault: string(r)}
	case nmea.Heading:
		return loop.Compass{Degrees: float64(r)}
	case nmea.Variation:
		return loop.Compass{Degrees: float64(r), Variation: true}
	}
	return loop.Tick{}
}

// sentences gives the way to the next landmark, if there is one.
func sentences(g loop.Guidance, grid geo.Grid, now time.Time) []byte {
	name := "EXIT"
	switch {
	case g.Next == "":
		return nil
	case g.Next == loop.AtEntry:
		name = "ENTRY"
	case g.Station > 0:
		name = fmt.Sprintf("ST%03d", g.Station%1000)
	}
	if g.Next == loop.AtTurn {
		name += "T"
	}
	return nmea.Course{
		Name: name, To: grid.Unproject(g.Route[0]), Bearing: g.Bearing, Magnetic: g.Magnetic,
		Range: g.Range, OffTrack: g.OffTrack, Arrived: g.There, Live: g.Live,
	}.Sentences(now)
}
