package study

import (
	"cmp"
	"slices"
)

// The verdicts on a ranking.
const (
	Reproduces = "reproduces" // the interval is wholly on the paper's side, against every rival
	Reversed   = "reversed"   // it is wholly on the other side, against some rival
	Unresolved = "unresolved"
)

// Ranking tests one of the paper's findings on one measure.
type Ranking struct {
	Model    string  `json:"model"`
	Distance float64 `json:"budget_m"`
	Claim    string  `json:"claim"`
	Metric   Metric  `json:"metric"`
	// The paper has Lower's measure below Higher's. Of the pairs that the claim
	// covers, this is the one that bears it out least.
	Lower      string   `json:"lower"`
	Higher     string   `json:"higher"`
	Difference Estimate `json:"difference"` // Lower's less Higher's, paired by start
	Verdict    string   `json:"verdict"`
}

// claim says that each planner of lower measures less than each of higher.
type claim struct {
	text          string
	lower, higher []string
	metrics       []Metric
}

// claims are the findings of Candela et al. (2021). The paper ranks by the first
// three measures of accuracy; cover RMSE is ours.
var claims = func() []claim {
	accuracy, length := []Metric{Entropy, SpectralRMSE, KLD, CoverRMSE}, []Metric{Distance}
	random, greedy := []string{"random-uniform", "random-edge"}, []string{"max-entropy", "info-gain"}
	one := func(name string) []string { return []string{name} }
	others := func(names ...string) []string { return slices.Concat(random, greedy, names) }
	return []claim{
		{"random-edge beats random-uniform", one("random-edge"), one("random-uniform"), accuracy},
		{"max-entropy beats the random planners", one("max-entropy"), random, accuracy},
		{"info-gain beats the random planners", one("info-gain"), random, accuracy},
		{"info-gain beats max-entropy", one("info-gain"), one("max-entropy"), accuracy},
		{"mcts beats the greedy planners", one("mcts"), greedy, accuracy},
		{"smc beats the greedy planners", one("smc"), greedy, accuracy},
		{"pto beats the greedy planners", one("pto"), greedy, accuracy},
		{"pto beats mcts and smc", one("pto"), []string{"mcts", "smc"}, accuracy},
		{"the divers' fixed stations beat the random planners", one("fixed"), random, accuracy},
		{"info-gain beats the divers' fixed stations", one("info-gain"), one("fixed"), accuracy},
		{"random-edge travels farther than random-uniform", one("random-uniform"), one("random-edge"), length},
		{"pto travels farthest", others("mcts", "smc"), one("pto"), length},
		{"smc is the smoothest", one("smc"), others("mcts", "pto"), []Metric{Roughness}},
	}
}()

// rank tests the claims on the planners that were flown with a setting's model
// and budget.
func (r *Result) rank(s Setting) {
	for _, c := range claims {
		for _, m := range c.metrics {
			// Under a budget, every planner goes about as far as it is allowed.
			if m == Distance && s.Distance > 0 {
				continue
			}
			var pairs []Ranking
			for _, lower := range c.lower {
				for _, higher := range c.higher {
					a, b := r.Group(Setting{s.Model, s.Distance, lower}), r.Group(Setting{s.Model, s.Distance, higher})
					if a != nil && b != nil {
						d := a.Minus(b, m)
						pairs = append(pairs, Ranking{s.Model, s.Distance, c.text, m, lower, higher, d, verdict(d)})
					}
				}
			}
			if pairs != nil {
				r.Rankings = append(r.Rankings, slices.MaxFunc(pairs, byDoubt))
			}
		}
	}
}

func verdict(difference Estimate) string {
	switch {
	case difference.High < 0:
		return Reproduces
	case difference.Low > 0:
		return Reversed
	}
	return Unresolved
}

func byDoubt(a, b Ranking) int {
	order := []string{Reproduces, Unresolved, Reversed}
	return cmp.Or(slices.Index(order, a.Verdict)-slices.Index(order, b.Verdict), cmp.Compare(a.Difference.Mean, b.Difference.Mean))
}
