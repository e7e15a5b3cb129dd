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

	Pose  survey.Pose // the latest
	Posed bool

	// Where, when and at what odometer reading steering began.
	Start         geo.LatLon
	StartTime     time.Duration
	StartDistance float64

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
		m.Pose, m.Posed = *b, true
	case *survey.Rejection:
		if m.Rejected == nil {
			m.Rejected = map[string]int{}
		}
		m.Rejected[b.Reason]++
	case *survey.PhaseChange:
		m.Phase, m.Reason = b.Phase, b.Reason
		if b.Phase == survey.Steering {
			m.Start, m.StartTime, m.StartDistance = b.At, r.Time, m.Pose.Distance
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
