package loop

import (
	"maps"
	"slices"
	"time"

	"reefnode/estimator"
	"reefnode/node/survey"
	"reefnode/site/geo"
)

// Memory is what a survey's records add up to. The zero value is a new survey.
type Memory struct {
	Records uint64
	Time    time.Duration

	Phase      survey.Phase
	Stage      survey.Stage
	Reason     string  // for the phase
	Obeyed     bool    // see survey.PhaseChange
	PhaseDepth float64 // the vehicle's as it began
	// Homing is the reason for a return that a lost position has interrupted.
	Homing string
	// Held and Look are the orders in force: to stay put, or to go to a place.
	Held bool
	Look *geo.LatLon
	// Target is the last leg's, until a fix or a change of phase has ended it.
	Target *geo.LatLon

	Pose    survey.Pose // the latest
	Posed   bool
	PosedAt time.Duration

	// Whether, where and at what odometer reading steering first began.
	Started       bool
	Start         geo.LatLon
	StartDistance float64
	// Elapsed runs from then to the latest pose. It goes by the autopilot's
	// clock, which, like the battery, does not stop while the node is down.
	Elapsed time.Duration

	Swim survey.Swim // a diver's

	Offset  geo.XY        // see survey.Fix
	FixedAt time.Duration // in Elapsed
	Marks   []survey.Mark
	Pace    float64

	// Charge lists the battery's levels since steering began, or since it was
	// last changed; Drained is the percentage that earlier ones gave.
	Charge  []Charge
	Drained float64

	Visited  []int // stations, in order
	Samples  int
	Photos   int            // of the samples
	Rejected map[string]int // by reason
	Skipped  map[string]int // by kind
	Alerts   map[string]int // by event
	Tuning   estimator.Tuning

	Labels    int            // that stand; they are not among the Samples
	Summaries int            // that have been heard
	Classes   []string       // that the site lacks
	Joins     int            // processes that have come onto the link
	Alarms    []survey.Alarm // the latest of each member's of each event, in order
}

// Apply takes in the next record.
func (m *Memory) Apply(r survey.Record) {
	m.Records++
	m.Time = r.Time
	switch b := r.Body.(type) {
	case *survey.Sample:
		if m.Samples++; b.Photo != nil {
			m.Photos++
		}
	case *survey.Pose:
		if passed := b.Boot - m.Pose.Boot; passed >= 0 && b.Boot > 0 && m.Pose.Boot > 0 {
			m.Elapsed += passed
		} else {
			m.Elapsed += r.Time - m.PosedAt
		}
		m.Pose, m.Posed, m.PosedAt = *b, true, r.Time
	case *survey.Rejection:
		count(&m.Rejected, b.Reason, 1)
	case *survey.Skipped:
		for kind, n := range b.Counts {
			count(&m.Skipped, kind, n)
		}
	case *survey.Alert:
		if count(&m.Alerts, b.Event, 1); b.Event == Rebooted {
			m.Offset, m.Pose.Boot = geo.XY{}, 0
		}
	case *survey.PhaseChange:
		m.changePhase(b)
	case *survey.Waypoint:
		m.Target = &b.At
	case *survey.Plan:
		m.Pace = b.Pace
	case *survey.Mark:
		m.Marks = append(m.Marks, *b)
	case *survey.Fix:
		m.Offset, m.FixedAt, m.Target = b.Offset, m.Elapsed, nil
	case *survey.Battery:
		if n := len(m.Charge); n > 0 && b.Percent > m.Charge[n-1].Percent {
			m.Charge, m.Drained = nil, m.Drained+m.Charge[0].Percent-m.Charge[n-1].Percent
		}
		m.Charge = append(m.Charge, Charge{b.Percent, m.Elapsed + r.Time - m.PosedAt})
	case *survey.Arrival:
		if m.Visited = append(m.Visited, b.Station); b.Ordered {
			m.Look = nil
		}
	case *survey.Swim:
		m.Swim, m.Start = *b, b.Start
	case *survey.Refit:
		m.Tuning = b.Tuning
	case *survey.Label:
		m.Labels++
	case *survey.Undo:
		m.Labels--
	case *survey.Class:
		m.name(b.Name)
	case *survey.Heard:
		m.name(b.Classes...)
		m.Summaries += len(b.Summaries)
	case *survey.Joined:
		m.Joins++
	case *survey.Alarm:
		m.Alarms = append(slices.DeleteFunc(m.Alarms, func(a survey.Alarm) bool { return a.Origin == b.Origin && a.Event == b.Event }), *b)
	case *survey.Order:
		m.order(b)
	}
}

func (m *Memory) order(o *survey.Order) {
	switch {
	case o.Dropped:
		m.Look = nil
	case o.Refused != "":
	case o.Verb == survey.Look:
		m.Held, m.Look = false, &o.At
	case o.Verb == survey.Hold:
		m.Held, m.Look = true, nil
	case o.Verb == survey.Start:
		m.Held = false
	}
}

func (m *Memory) changePhase(c *survey.PhaseChange) {
	if m.Obeyed = c.Obeyed; c.Obeyed {
		return
	}
	m.Phase, m.Stage, m.Reason, m.PhaseDepth = c.Phase, c.Stage, c.Reason, m.Pose.Depth
	if c.Stage == survey.Returning {
		m.Homing = c.Reason
	} else if m.Target = nil; c.Stage != survey.Holding {
		m.Homing = ""
	}
	if c.Phase != survey.Steering && c.Stage != survey.Holding {
		m.Held, m.Look = false, nil
	}
	if c.Phase == survey.Steering && !m.Started {
		m.Started, m.Start, m.StartDistance = true, c.At, m.Pose.Distance
		m.Elapsed, m.FixedAt, m.Drained = 0, 0, 0
		if n := len(m.Charge); n > 0 {
			m.Charge = []Charge{{Percent: m.Charge[n-1].Percent}}
		}
	}
}

func count(counts *map[string]int, key string, n int) {
	if *counts == nil {
		*counts = map[string]int{}
	}
	(*counts)[key] += n
}

// Commanding reports whether the node has authority over the vehicle.
func (m *Memory) Commanding() bool {
	return m.Phase == survey.Steering || m.Phase == survey.Recovering
}

// EndReason says why the survey ended, or that it has not.
func (m *Memory) EndReason() string {
	if m.Phase == survey.Finished || m.Phase == survey.Released {
		return m.Reason
	}
	return Unfinished
}

func (m *Memory) clone() Memory {
	c := *m
	c.Visited, c.Marks, c.Charge = slices.Clone(m.Visited), slices.Clone(m.Marks), slices.Clone(m.Charge)
	c.Rejected, c.Skipped, c.Alerts = maps.Clone(m.Rejected), maps.Clone(m.Skipped), maps.Clone(m.Alerts)
	c.Classes, c.Alarms = slices.Clone(m.Classes), slices.Clone(m.Alarms)
	return c
}
