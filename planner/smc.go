package planner

import "math"

// smc is spectral multi-scale coverage (Mathew and Mezić, 2011): it moves at a
// constant speed, the way in which the ergodic metric falls fastest. It measures
// that fall over a whole step, to each station on the step's edge, so that a
// hazard only removes some of the ways.
type smc struct {
	stepper
	*ergodic
}

func newSMC(p *Planner, start int) (strategy, error) {
	st, out := newStepper(p), math.Inf(1)
	if p.options.Stops > 0 {
		out = float64(p.options.Stops) * st.step
	}
	return smc{st, newErgodic(p, start, out, mostWaves)}, nil
}

func (m smc) next(s *search) (stop, error) {
	stops, err := m.nearby(s)
	if err != nil {
		return stop{}, err
	}
	stops = draw(m.rim(s, stops), candidateCount, m.seed, uint64(1+len(s.Visited)))
	past, phi := m.past(s), m.entropyMap(s)
	scores := make([]float64, len(stops))
	for i, c := range stops {
		path := past
		m.addLeg(s, &path, s.From, s.site.Chart.Grid.Centre(c.berth))
		scores[i] = -m.metric(&path, &phi)
	}
	return highest(stops, scores), nil
}
