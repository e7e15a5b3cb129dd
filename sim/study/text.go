package study

import (
	"fmt"
	"maps"
	"strings"
	"text/tabwriter"

	"reefnode/node/loop"
	"reefnode/report"
)

// Early words the runs of a group that ended before their samples or their
// distance were spent, or is empty if none did.
func (d *Design) Early(g *Group) string {
	ends := maps.Clone(g.Ends)
	delete(ends, loop.SamplesTaken)
	if d.Continuous() {
		delete(ends, loop.DistanceSpent)
	}
	for _, run := range g.Runs {
		if run.Distance == 0 && run.Why == loop.DistanceSpent && d.Continuous() {
			ends["too small a budget to move"]++
		}
	}
	if len(ends) == 0 {
		return ""
	}
	return fmt.Sprintf("Of the %d runs of %s, these ended early: %s.", len(g.Runs), g.Planner, report.Tally(ends))
}

// Text lays out the main figures for a terminal, with the planning times.
func (r *Result) Text() string {
	var text strings.Builder
	d := r.Design
	if d.Synthetic {
		text.WriteString("This site is synthetic: it was generated, and is not a real place.\n")
	}
	fmt.Fprintf(&text, "%s. Means, ± their 95%% intervals.\n", d.Protocol())
	for _, groups := range r.Contests() {
		s := groups[0].Setting
		if fmt.Fprintf(&text, "\nModel %s", s.Model); s.Distance > 0 {
			fmt.Fprintf(&text, ", %g m", s.Distance)
		}
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "\n  planner\tcover RMSE\tbehind the best\tdistance, m\troughness, °\tplanning, s")
		for _, g := range groups {
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s\t%.3f\n", g.Planner, CoverRMSE.ShowMargin(g.Final[CoverRMSE]), CoverRMSE.ShowMargin(g.Behind),
				Distance.Show(g.Final[Distance].Mean), Roughness.Show(g.Final[Roughness].Mean), float64(g.Planning.Mean))
		}
		if b := r.bound(s.Model); b != nil {
			fmt.Fprintf(table, "  %s\t%s\n", boundName, CoverRMSE.Show(b.Scores[CoverRMSE]))
		}
		table.Flush()
		for _, g := range groups {
			if early := d.Early(g); early != "" {
				fmt.Fprintf(&text, "  %s\n", early)
			}
		}
		verdicts := map[string]int{}
		for _, k := range r.Rankings {
			if k.Model == s.Model && k.Distance == s.Distance {
				verdicts[k.Verdict]++
			}
		}
		if len(verdicts) > 0 {
			fmt.Fprintf(&text, "  Tests of the paper's rankings: %d reproduced, %d reversed, %d unresolved.\n", verdicts[Reproduces], verdicts[Reversed], verdicts[Unresolved])
		}
	}
	return text.String()
}
