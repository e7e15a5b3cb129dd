package loop

import (
	"cmp"
	"math"
	"time"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

const (
	// leap is how far, in metres, a position may be from the last, beyond what
	// swimming explains, before it needs a second to bear it out. Echoes off a reef
	// give an underwater GPS such outliers.
	leap = 15.0
	// measuring is how long after "I am at the station" spectra are of the station.
	measuring = 10 * time.Second
	// vouched is how long that word holds for a label, unless the dwell is long.
	vouched = 5 * time.Minute
)

// Clock is the time of day, with no monotonic reading.
type Clock struct{ Now time.Time }

// Sighted is a receiver's position of the diver, or why it has none.
type Sighted struct {
	At    geo.LatLon
	Fault string
}

// Compass is the diver's heading from true north, or else the magnetic
// variation, in degrees east.
type Compass struct {
	Degrees   float64
	Variation bool
}

func (Clock) event()   {}
func (Sighted) event() {}
func (Compass) event() {}

// whereabouts is what is known of a diver's place. The place itself is the vehicle's.
type whereabouts struct {
	clock     time.Time
	clockedAt time.Duration

	sighted  moment // by the receiver
	fault    string // since then
	doubted  geo.XY // a position that leapt
	declared moment // by the diver, at the station
	aimed    moment // the spectrometer, on that word
	held     []Reading
	strayed  bool // they have turned off a leg at a place that is not known

	heading   float64
	headed    moment
	variation *float64
}

// live reports that the receiver's position can be gone by.
func (l *Loop) live() bool { return l.swimmer.fault == "" && l.swimmer.sighted.within(l.now, patience) }

// vouchedFor reports that the diver has lately said where they are, and not left.
func (l *Loop) vouchedFor() bool {
	return l.swimmer.declared.within(l.now, max(vouched, 3*l.mission.Dwell))
}

// place is where the diver was last known to be, or else the entry.
func (l *Loop) place() geo.XY { return l.site.Grid.Project(l.lastKnown()) }

func (l *Loop) lastKnown() geo.LatLon { return cmp.Or(l.vehicle.at, l.entry()) }

func (l *Loop) entry() geo.LatLon { return cmp.Or(l.mission.Entry, l.mission.Recovery) }

func (l *Loop) onClock(c Clock) {
	w := &l.swimmer.whereabouts
	// The survey's clock did not see a sleep, so what it takes for recent is not.
	if !w.clock.IsZero() && c.Now.Sub(w.clock)-(l.now-w.clockedAt) > patience {
		w.fault, w.declared, l.sensor.track = "the tablet was asleep", moment{}, track{}
	}
	w.clock, w.clockedAt = c.Now, l.now
}

func (l *Loop) onSighted(s Sighted) {
	w, v := &l.swimmer.whereabouts, &l.vehicle
	if s.Fault != "" {
		w.fault, v.valid = s.Fault, false
		return
	}
	p := l.site.Grid.Project(s.At)
	if !(p.Distance(l.site.Grid.Centre(0)) < 1e6) {
		w.fault, v.valid = "the receiver's position is far from the site", false
		return
	}
	reach := leap + 2*l.mission.Cruise()*min(patience, l.now-w.sighted.at).Seconds()
	if w.sighted.ever && p.Distance(v.xy) > reach && p.Distance(w.doubted) > reach {
		w.doubted = p
		l.keep(&survey.Skipped{Counts: map[string]int{"position: leaps": 1}})
		return
	}
	w.fault, w.doubted, w.declared, w.strayed = "", geo.XY{}, moment{}, false
	w.sighted.set(l.now)
	l.moveTo(s.At)
}

// moveTo records a position. Nothing measures a diver's depth, so they are taken
// to be just above the charted seabed.
func (l *Loop) moveTo(at geo.LatLon) {
	l.vehicle.xy = l.site.Grid.Project(at)
	depth := 0.0
	if water := l.charted(); water > l.mission.Altitude {
		depth = water - l.mission.Altitude
	}
	l.onPosition(Position{At: at, Depth: depth, Valid: true})
}

// declare takes the diver's word for their place, unless the receiver has it.
func (l *Loop) declare(p geo.XY) {
	if !l.live() {
		l.moveTo(l.site.Grid.Unproject(p))
		l.keepPose()
	}
}

// abandonLeg notes that the next route will begin at the last known place, which
// a diver who has had time to set out is no longer at.
func (l *Loop) abandonLeg() {
	const stillThere = 20 * time.Second
	s := &l.swimmer
	s.strayed = s.strayed || !l.live() && !l.memory.Swim.There && s.setOut.before(l.now, stillThere)
}

func (l *Loop) onCompass(c Compass) {
	if w := &l.swimmer.whereabouts; c.Variation {
		w.variation = &c.Degrees
	} else {
		w.heading = math.Mod(c.Degrees+360, 360)
		w.headed.set(l.now)
	}
}

func (l *Loop) onDiverReading(r Reading) {
	w := &l.swimmer.whereabouts
	if r.Fault == nil {
		l.sensor.heardAt = l.now
	}
	switch {
	case l.memory.Phase == survey.Released: // out of the water
	case l.live():
		l.onReading(r)
	// One that began before the press was taken on the way.
	case l.vouchedFor() && l.now-r.Age >= w.aimed.at && (w.aimed.within(l.now, measuring) || len(w.held) == 0 && w.aimed.within(l.now, l.mission.Dwell)):
		w.held = append(w.held, r)
	case l.options.Diver.Receiver && !w.declared.ever:
		l.reject("spectra", NoPosition)
	}
}

// placeHeld makes samples of the spectra taken on the diver's word. They have
// waited until now so that a mistaken press could be undone.
func (l *Loop) placeHeld() {
	w := &l.swimmer.whereabouts
	if len(w.held) > 0 && l.memory.Swim.There {
		at := l.vehicle.at
		l.sensor.track = track{}
		l.moveTo(l.memory.Swim.Goal)
		for _, r := range w.held {
			l.sample(waiting{r, l.now, l.now})
		}
		// Samples cannot be taken back, so neither can the arrival that placed them.
		l.sensor.track, l.swimmer.undos = track{}, nil
		l.moveTo(at)
	}
	w.held = nil
}
