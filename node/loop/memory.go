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

	Phase  survey.Phase
	Reason string // for the phase

	Blind bool // see survey.PhaseChange

	Pose    survey.Pose // the latest
	Posed   bool
	PosedAt time.Duration

	// Where and at what odometer reading steering began.
	Start         geo.LatLon
	StartDistance float64
	// Elapsed runs from then to the latest pose. It goes by the autopilot's
	// clock, which, like the battery, does not stop while the node is down.
	Elapsed time.Duration

	Visited  []int // stations, in order
	Samples  int
	Rejected map[string]int // by reason
	Tuning   estimator.Tuning
}

// Apply takes in the next record.
func (m *Memory) Apply(r survey.Record) {
	m.Records++
	m.Time = r.Time
	switch b := r.Body.(type) {
	case *survey.Sample:
		m.Samples++
	case *survey.Pose:
		if passed := b.Boot - m.Pose.Boot; passed >= 0 && b.Boot > 0 {
			m.Elapsed += passed
		} else {
			m.Elapsed += r.Time - m.PosedAt
		}
		m.Pose, m.Posed, m.PosedAt = *b, true, r.Time
	case *survey.Rejection:
		if m.Rejected == nil {
			m.Rejected = map[string]int{}
		}
		m.Rejected[b.Reason]++
	case *survey.PhaseChange:
		m.Phase, m.Reason, m.Blind = b.Phase, b.Reason, b.Blind
		if b.Phase == survey.Steering {
			m.Start, m.Elapsed, m.StartDistance = b.At, 0, m.Pose.Distance
		}
	case *survey.Arrival:
		m.Visited = append(m.Visited, b.Station)
	case *survey.Refit:
		m.Tuning = b.Tuning
	}
}

// EndReason says why the survey ended, or that it has not.
func (m *Memory) EndReason() string {
	if m.Phase == survey.Finished || m.Phase == survey.Released {
		return m.Reason
	}
	return "unfinished"
}

func (m *Memory) clone() Memory {
	c := *m
	c.Visited, c.Rejected = slices.Clone(m.Visited), maps.Clone(m.Rejected)
	return c
}
