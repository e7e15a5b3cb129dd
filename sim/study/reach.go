package study

import "slices"

// Reach is how far a planner flies for the mean cover RMSE at which a rival
// ends, with the same model.
type Reach struct {
	Setting
	Rival  string `json:"rival"`
	Target Number `json:"rival_cover_rmse"`
	// Along is read off the planner's mean curve for the same budget.
	Along Number `json:"along_m"`
	// Budget is read off its final errors at the study's budgets. If the least
	// of them is enough, it is that one.
	Budget Number `json:"by_budget_m"`
}

// Reach returns how a setting's planner fares against a rival, or nil.
func (r *Result) Reach(s Setting, rival string) *Reach {
	if i := slices.IndexFunc(r.Reaches, func(x Reach) bool { return x.Setting == s && x.Rival == rival }); i >= 0 {
		return &r.Reaches[i]
	}
	return nil
}

func (r *Result) reach(g *Group, rivals []*Group) {
	var along, finals []float64
	for _, e := range g.Curve(CoverRMSE) {
		along = append(along, float64(e.Mean))
	}
	for _, budget := range r.Design.Distances {
		finals = append(finals, float64(r.Group(Setting{g.Model, budget, g.Planner}).Final[CoverRMSE].Mean))
	}
	for _, rival := range rivals {
		if target := rival.Final[CoverRMSE].Mean; rival != g {
			r.Reaches = append(r.Reaches, Reach{
				g.Setting, rival.Planner, target,
				staysBelow(g.Marks, along, float64(target)), staysBelow(r.Design.Distances, finals, float64(target)),
			})
		}
	}
}
