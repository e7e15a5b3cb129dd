package node

import (
	"slices"
	"time"

	"reefnode/estimator"
	"reefnode/node/link"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

// LinkOptions configure [Core.Join]. The rest are [link.Config]'s.
type LinkOptions struct {
	Origin   uint64
	SiteFile []byte
	Name     string
	Tablet   bool
	BitRate  int
	Key      *link.Key
	Seed     uint64
	// Send is given each frame, and must not block.
	Send func(frame []byte)
	// Committed counts the records that are on disk. If nil, all are taken to be.
	Committed func() uint64
}

// sharing is a Core's part in a link.
type sharing struct {
	LinkOptions
	// now is the link's clock: the survey's, but never hurried by FollowAutopilot,
	// as the medium and the other members keep real time.
	now    time.Duration
	joined uint64 // records, with the one that gives this process its epoch
	// unrecorded says that commits fail. The survey's [survey.Unwritten] then has the epoch.
	unrecorded bool

	changed bool // the survey's own samples have, since the worker was last asked
	asking  bool
	askedAt time.Duration
	waiting []loop.Shared // for their records to be committed

	intent []geo.XY
	idleAt time.Duration // since when there has been none
}

// shareEvery is how often the worker is asked what has changed.
const shareEvery = 200 * time.Millisecond

// Join puts the core on a link. It must come before any step, while nothing else
// is using the worker.
func (c *Core) Join(w *Worker, o LinkOptions) (err error) {
	m, memory := w.mission, c.Loop.Memory()
	c.Link, err = link.New(link.Config{
		Site: c.Loop.Site(), SiteFile: o.SiteFile, Model: m.Model,
		Origin: o.Origin, Epoch: memory.Joins + 1, Name: o.Name, Tablet: o.Tablet, Number: m.Member, AtStops: m.Samples > 0 || o.Tablet,
		BitRate: o.BitRate, Key: o.Key, Seed: o.Seed, Heard: w.Heard(), Alarms: memory.Alarms,
	})
	if err != nil {
		return err
	}
	w.Origin, o.SiteFile = o.Origin, nil
	c.Link.Share(w.pool.Added(), w.pool.Summaries())
	c.Link.Tune(memory.Tuning)
	w.pool.Changes()
	c.Handle(loop.Learn{Body: &survey.Joined{}})
	c.sharing = sharing{LinkOptions: o, now: c.now, joined: memory.Records}
	return nil
}

// Learn records a label, its undo, a class or another survey's summaries, and
// has it put in the map; or says why not.
func (c *Core) Learn(body survey.Body) error {
	err := c.Loop.Admits(body)
	if err == nil {
		c.Handle(loop.Learn{Body: body})
	}
	return err
}

// Slept moves the link's clock over a time that the process did not see, so that
// orders expire, and what was heard before it is old.
func (c *Core) Slept(span time.Duration) { c.sharing.now += span }

// FromLink takes bytes from the link's port.
func (c *Core) FromLink(data []byte) { c.hear(c.Link.Receive(c.sharing.now, data)) }

func (c *Core) hear(events []link.Event) {
	for _, e := range events {
		switch e := e.(type) {
		case *survey.Alarm:
			e.Time += c.now - c.sharing.now
			c.Handle(loop.Learn{Body: e})
		case survey.Body:
			c.Handle(loop.Learn{Body: e})
		case estimator.Tuning:
			c.sink.Queue(loop.Follow{Tuning: e})
		case link.Command:
			c.obey(loop.Order{Verb: e.Verb, At: e.At, From: e.From}, func(refusal string) { c.Link.Answer(e, refusal) })
		case link.Notice:
			say := loop.Say{Text: "link: " + e.Text}
			if e.Trouble {
				say.Severity = loop.Warning
			}
			c.sink.Say(say)
		}
	}
}

// note passes on what a record of ours means to others.
func (c *Core) note(body survey.Body) {
	if s, ok := body.(*survey.Sample); ok && s.Photo == nil {
		c.spectrum = s.Spectrum
	}
	if c.Link == nil {
		return
	}
	switch b := body.(type) {
	case *survey.Sample, *survey.Fix, *survey.Label, *survey.Undo, *survey.Class:
		c.sharing.changed = true
	case *survey.Refit:
		c.Link.Tune(b.Tuning)
	case *survey.Alert:
		c.Link.Raise(c.sharing.now, b)
	}
}

func (c *Core) committed(records uint64) bool {
	return c.sharing.Committed == nil || c.sharing.Committed() >= records
}

func (c *Core) tickLink() {
	s := &c.sharing
	if s.changed && !s.asking && len(s.waiting) < 16 && s.now-s.askedAt >= shareEvery {
		s.changed, s.asking, s.askedAt = false, true, s.now
		c.sink.Queue(loop.Share{Records: c.Loop.Memory().Records})
	}
	for ; len(s.waiting) > 0 && c.committed(s.waiting[0].Records); s.waiting = s.waiting[1:] {
		c.Link.Share(s.waiting[0].Classes, s.waiting[0].Summaries)
	}
	// One route follows another after a moment's thought, which is not worth the air.
	intent, since := c.Loop.Intent()
	if intent != nil {
		s.idleAt = s.now
	}
	if !slices.Equal(intent, s.intent) && (intent != nil || s.now-s.idleAt > 5*time.Second) {
		s.intent = intent
		c.Link.Intend(intent, s.now-(c.now-since))
	}
	if c.committed(s.joined) || s.unrecorded {
		c.Link.Report(c.Status())
		frame, events := c.Link.Tick(s.now)
		if c.hear(events); frame != nil {
			s.Send(frame)
		}
	}
}

func (c *Core) tallyLink(totals map[string]int) {
	n := c.Link.Counts()
	totals["link: garbage bytes"], totals["link: strangers' frames"] = n.Garbage, n.Foreign
	totals["link: orders without the key"], totals["link: expired orders"] = n.Forged, n.Late
	if c.Refused != nil {
		totals["link: frames that the modem refused"] = c.Refused()
	}
}

// Settled reports that every member in touch holds all that the survey has to tell.
func (c *Core) Settled() bool {
	if c.Link == nil {
		return true
	}
	c.Link.Report(c.Status())
	s := &c.sharing
	return !s.changed && !s.asking && len(s.waiting) == 0 && c.Link.Settled()
}

// peers tells the planner where the others are going.
func (c *Core) peers() (peers []planner.Peer) {
	if c.Link == nil {
		return nil
	}
	for _, m := range c.Link.Members() {
		p := planner.Peer{Member: m.Number, Route: m.Route, Age: m.RouteAge, AtStops: m.AtStops}
		// A tablet that only watches is no part of the fleet.
		if p.Route == nil && m.Status.Placed && (!m.Tablet || m.Status.Phase != survey.Standby) {
			p.Route, p.Age = []geo.XY{m.Status.At}, m.StatusAge
		}
		if p.Route != nil {
			peers = append(peers, p)
		}
	}
	return peers
}

// Status is what the link says of this vehicle.
func (c *Core) Status() link.Status { return c.Loop.Standing() }
