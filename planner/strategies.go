package planner

// kind is a named strategy. build is given the chart cell where the survey starts.
type kind struct {
	name  string
	build func(p *Planner, start int) (strategy, error)
}

var strategies = []kind{
	{"default", newWholeRoute},
	{"info-gain", newInfoGain},
	{"lawnmower", newLawnmower},
	{"random-uniform", newRandomUniform},
	{"random-edge", newRandomEdge},
	{"max-entropy", newMaxEntropy},
	{"mcts", newMCTS},
	{"smc", newSMC},
	{"pto", newPTO},
	{"fixed", newFixed},
	{"exec", newExternal},
}

// Names lists the planners that [New] knows.
func Names() []string {
	var names []string
	for _, k := range strategies {
		names = append(names, k.name)
	}
	return names
}
