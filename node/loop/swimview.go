package loop

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"reefnode/node/survey"
	"reefnode/planner"
	"reefnode/site/geo"
)

// Landmark is what the guidance points at.
type Landmark string

// There is no landmark with no swim, while a station is chosen, or after the exit.
const (
	AtEntry   Landmark = "entry"
	AtTurn    Landmark = "turn"
	AtStation Landmark = "station"
	AtExit    Landmark = "exit"
)

// Guidance is what a diver is told. Lengths are metres.
type Guidance struct {
	Leg      int // for a [Press]
	Next     Landmark
	Station  int      // its number, from 1; 0 if the route leads to none
	Route    []geo.XY // from the landmark on
	There    bool     // at the station
	Starting bool     // it cannot take a press to begin just now

	// Bearing is from true north, and OffTrack is to the right of the leg.
	Bearing, Range, OffTrack float64
	Magnetic, Heading        *float64

	// At is the last place known, Age ago. The figures are from there. Unless it
	// is Live or Declared no sample is placed by it, and Doubt says why.
	At             *geo.XY
	Age            time.Duration
	Live, Declared bool
	Doubt          string
	// Strayed says that they have swum on from there, and then been sent elsewhere.
	Strayed bool

	// Left is the seconds of the Budget, and Home those needed for the exit.
	Budget, Left, Home float64
	Spectra            int    // waiting to be placed at the station
	Undo               string // what that would take back
	Warning            string
}

// Guidance returns what a tablet's loop has to tell its diver.
func (l *Loop) Guidance() Guidance {
	s, f, m, grid := &l.swimmer, &l.flight, &l.memory, l.site.Grid
	g := Guidance{
		Leg: s.leg, There: m.Swim.There, Starting: m.Phase == survey.Standby && !l.ready(), Live: l.live(), Declared: l.vouchedFor(),
		Budget: l.mission.Time.Seconds(), Left: l.secondsLeft(), Spectra: len(s.held), Undo: l.nextUndo().what, Warning: l.warning(),
		Strayed: s.strayed,
	}
	if m.Posed {
		g.At, g.Age = new(l.place()), l.now-m.PosedAt
	}
	if l.options.Diver.Receiver && !g.Live {
		g.Doubt = cmp.Or(s.fault, "nothing from the receiver")
	}
	if s.headed.within(l.now, fresh) {
		g.Heading = new(s.heading)
	}
	if m.Phase == survey.Steering {
		g.Station = len(m.Swim.Passed) - len(m.Swim.Skipped) + 1
	}
	if l.commanding() {
		g.Home = max(0, l.secondsHome())
	}
	switch g.Route = slices.Clone(f.route); {
	case m.Swim.There:
		g.Next, g.Route = AtStation, []geo.XY{grid.Project(m.Swim.Goal)}
	case m.Phase == survey.Standby && g.Live && l.mission.Entry != geo.LatLon{}:
		g.Next, g.Route = AtEntry, []geo.XY{grid.Project(l.mission.Entry)}
	case !f.planned:
		return g
	case len(f.route) > 1:
		g.Next = AtTurn
	case f.station:
		g.Next = AtStation
	default:
		g.Next = AtExit
	}
	from, to := l.place(), g.Route[0]
	// The grid's north is up to 3° from true north.
	here := l.lastKnown()
	north := planner.Heading(from, grid.Project(geo.LatLon{Lat: here.Lat + 1e-4, Lon: here.Lon}))
	g.Bearing, g.Range = math.Mod(360-planner.Turn(north, planner.Heading(from, to))*180/math.Pi, 360), from.Distance(to)
	if f.planned && !g.There {
		g.OffTrack = -f.from.Distance(from) * math.Sin(planner.Turn(planner.Heading(f.from, to), planner.Heading(f.from, from)))
	}
	if variation := cmp.Or(l.options.Diver.Variation, s.variation); variation != nil {
		g.Magnetic = new(math.Mod(g.Bearing-*variation+720, 360))
	}
	return g
}

// deepestAhead is the greatest charted depth on the way to the next landmark. The
// depth limit is for the stations, and a diver who follows the seabed must be told.
func (l *Loop) deepestAhead() (deepest float64) {
	c, route, from := l.seabed.base, l.flight.route, l.place()
	if c == nil || len(route) == 0 || l.memory.Swim.There {
		return 0
	}
	steps := min(1000, math.Ceil(from.Distance(route[0])/c.Grid.Cell)+1)
	for step := 0.0; step <= steps; step++ {
		if cell, ok := c.Grid.Index(between(from, route[0], step/steps)); ok && float64(c.Depth[cell])+l.flood(0) > deepest {
			deepest = float64(c.Depth[cell]) + l.flood(0)
		}
	}
	return deepest
}

// warning is the most urgent thing that the diver should know. Nothing hides deep water.
func (l *Loop) warning() string {
	var all []string
	s, m := &l.swimmer, &l.memory
	switch left := l.secondsLeft(); {
	case l.commanding() && left < 0:
		all = append(all, fmt.Sprintf("Time was up %.0f min ago", math.Ceil(-left/60)))
	case s.trouble != "" && m.Phase != survey.Released:
		all = append(all, s.trouble)
	case m.Phase == survey.Recovering && m.Reason == TimeSpent:
		all = append(all, "Time to go back")
	case l.commanding() && s.astray:
		all = append(all, "Outside the charted water")
	case l.mission.Swims() && l.site.Chart == nil:
		all = append(all, "No depths on this site: watch your gauge")
	}
	if deepest := l.deepestAhead(); deepest > l.mission.DepthLimit {
		all = append(all, fmt.Sprintf("Seabed to %.0f m ahead: stay above %g m", math.Ceil(deepest), l.mission.DepthLimit))
	}
	return strings.Join(all, ". ")
}
