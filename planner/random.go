package planner

// wanderer is Candela et al.'s random sampling. It ignores the map, and takes
// any station within a step, or any on the step's edge.
type wanderer struct {
	stepper
	edge bool
}

func newRandomUniform(p *Planner, _ int) (strategy, error) {
	return wanderer{newStepper(p), false}, nil
}

func newRandomEdge(p *Planner, _ int) (strategy, error) { return wanderer{newStepper(p), true}, nil }

func (w wanderer) next(s *search) (stop, error) {
	stops, err := w.nearby(s)
	if err != nil {
		return stop{}, err
	}
	if w.edge {
		stops = w.rim(s, stops)
	}
	return stops[w.random(s).IntN(len(stops))], nil
}
