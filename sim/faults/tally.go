package faults

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"reefnode/sim"
)

// Tally is what a campaign did. It is the same in whatever order the seeds finish.
type Tally struct {
	First      uint64       `json:"first_seed"`
	Last       uint64       `json:"last_seed"`
	Runs       int          `json:"runs"`
	Steps      int          `json:"steps"`
	Restarts   int          `json:"restarts"`
	Checked    Checks       `json:"checked"`
	Violations []*Violation `json:"violations"` // by seed

	Drawn       int `json:"faults_drawn"`
	Struck      int `json:"faults_struck"`
	Overlapping int `json:"faults_overlapping"`
	// Brief counts the flights of under half a minute.
	Brief int `json:"brief_runs"`
	// Coverage counts the faults that struck, by kind and by the node's state.
	Coverage map[Kind]map[string]int `json:"coverage"`
	Ends     map[string]int          `json:"end_reasons"`
	Outcomes map[string]*Outcome     `json:"outcomes"`
}

// Outcome is how often something came about, and in which seeds first.
type Outcome struct {
	Runs  int      `json:"runs"`
	Seeds []uint64 `json:"first_seeds"`
}

func newTally(s Seeds) *Tally {
	t := &Tally{
		First: s.First, Last: s.Last, Violations: []*Violation{},
		Coverage: map[Kind]map[string]int{}, Ends: map[string]int{}, Outcomes: map[string]*Outcome{},
	}
	for _, r := range recipes {
		t.Coverage[r.kind] = map[string]int{}
	}
	return t
}

func (t *Tally) add(r *Result) {
	t.Runs, t.Steps, t.Restarts, t.Drawn = t.Runs+1, t.Steps+r.Steps, t.Restarts+r.Restarts, t.Drawn+len(r.Schedule)
	for rule, count := range r.Checked {
		t.Checked[rule] += count
	}
	if r.Violation != nil {
		t.Violations = append(t.Violations, r.Violation)
		slices.SortFunc(t.Violations, func(a, b *Violation) int { return cmp.Compare(a.Seed, b.Seed) })
	}
	for _, f := range r.Schedule {
		if f.In != "" {
			t.Struck++
			t.Coverage[f.Kind][f.In]++
		}
		if f.Overlaps {
			t.Overlapping++
		}
	}
	if t.Ends[r.End]++; float64(r.Steps)*sim.Step.Seconds() < 30 {
		t.Brief++
	}
	for _, name := range r.Outcomes {
		o := cmp.Or(t.Outcomes[name], &Outcome{})
		o.Runs, o.Seeds, t.Outcomes[name] = o.Runs+1, append(o.Seeds, r.Seed), o
		slices.Sort(o.Seeds)
		o.Seeds = o.Seeds[:min(5, len(o.Seeds))]
	}
}

// Hours is the simulated time of all the flights.
func (t *Tally) Hours() float64 { return float64(t.Steps) * sim.Step.Hours() }

func (t *Tally) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Seeds %d to %d: %.1f simulated hours and %d restarts; %d flights lasted under 30 s\n", t.First, t.Last, t.Hours(), t.Restarts, t.Brief)
	fmt.Fprintf(&text, "%d of %d faults struck, %d of them during another. By what the node was doing:\n", t.Struck, t.Drawn, t.Overlapping)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "\t%s\t\n", strings.Join(States, "\t"))
	for _, r := range recipes {
		fmt.Fprintf(table, "%s\t", r.kind)
		for _, state := range States {
			fmt.Fprintf(table, "%d\t", t.Coverage[r.kind][state])
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	text.WriteString("Ends:\n")
	for _, end := range slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(t.Ends))), func(a, b string) int { return t.Ends[b] - t.Ends[a] }) {
		fmt.Fprintf(&text, "  %6d  %s\n", t.Ends[end], end)
	}
	text.WriteString("The vehicle, in truth:\n")
	for _, name := range Outcomes {
		if o := t.Outcomes[name]; o != nil {
			fmt.Fprintf(&text, "  %6d  %s, as in seeds %s\n", o.Runs, name, strings.Trim(fmt.Sprint(o.Seeds), "[]"))
		}
	}
	var broken [rules]int
	for _, v := range t.Violations {
		broken[v.Rule]++
	}
	fmt.Fprintf(&text, "Checks:\n%s", t.Checked.text(broken))
	for _, v := range t.Violations {
		fmt.Fprintln(&text, v)
	}
	fmt.Fprintf(&text, "%d violations in %d seeds\n", len(t.Violations), t.Runs)
	return text.String()
}
