package faults

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"reefnode/drivers/autopilot"
	"reefnode/node/survey"
)

// Rule is one of the things that must always hold.
type Rule int

// The rules.
const (
	Legs Rule = iota
	Authority
	Recovery
	Samples
	Map
	rules
)

var ruleWords = [rules]struct{ name, says, counts string }{
	{"legs", "no leg violates the mask and position that the node held", "legs"},
	{"authority", "nothing is sent after a heartbeat shows a takeover", "commands"},
	{"recovery", "recovery stays reachable, or the safe action is taken", "steps"},
	{"samples", "every committed sample survives, once", "samples read back"},
	{"map", "the rebuilt map matches the live one", "rebuilds"},
}

func (r Rule) String() string { return ruleWords[r].says }

// Counts names what [Checks] counts for the rule.
func (r Rule) Counts() string { return ruleWords[r].counts }

// MarshalText gives the rule's short name.
func (r Rule) MarshalText() ([]byte, error) { return []byte(ruleWords[r].name), nil }

// Checks counts what each rule was checked on.
type Checks [rules]int

// MarshalJSON gives the counts by the rules' names.
func (c Checks) MarshalJSON() ([]byte, error) {
	named := map[Rule]int{}
	for rule, count := range c {
		named[Rule(rule)] = count
	}
	return json.Marshal(named)
}

// Violation is a broken rule.
type Violation struct {
	Seed   uint64  `json:"seed"`
	Rule   Rule    `json:"rule"`
	At     float64 `json:"at_s"`
	Detail string  `json:"detail"`
}

func (v *Violation) Error() string {
	return fmt.Sprintf("seed %d breaks the rule that %s, at %g s: %s", v.Seed, v.Rule, v.At, v.Detail)
}

// What may really have become of the vehicle, which no rule can promise.
const (
	Recovered  = "afloat at the recovery point"
	Afloat     = "afloat elsewhere"
	Piloted    = "left submerged, to a pilot"
	Disarmed   = "left submerged and disarmed"
	Abandoned  = "left submerged and armed, with no pilot"
	Grounded   = "touched the seabed, sinking or where the chart was wrong"
	Strayed    = "touched the seabed otherwise"
	Unknowing  = "commanded after a takeover that it did not see or could not record"
	Untouched  = "released in GUIDED, though no pilot had touched it"
	homeWithin = 25.0 // metres
)

// Outcomes lists them. A flight has one of the first five.
var Outcomes = []string{Recovered, Afloat, Piloted, Disarmed, Abandoned, Grounded, Strayed, Unknowing, Untouched}

// Result is what one seed did.
type Result struct {
	Seed      uint64     `json:"seed"`
	Schedule  []Fault    `json:"schedule"`
	Steps     int        `json:"steps"`
	Restarts  int        `json:"restarts"`
	Checked   Checks     `json:"checked"`
	Violation *Violation `json:"violation,omitempty"`
	End       string     `json:"end_reason"`
	Outcomes  []string   `json:"outcomes"`

	unseen, untouched bool
}

// sumUp looks at the truth, once the flight is over.
func (t *trial) sumUp() {
	truth, m := t.world.Vehicle.Truth(), t.flight.Core.Loop.Memory()
	t.End, _, _ = strings.Cut(m.EndReason(), ":")
	home := cmp.Or(t.mission.Recovery, t.world.Track[0])
	outcome := Abandoned
	switch afloat := truth.Depth <= 1.5 || truth.Armed && truth.Mode == autopilot.Surface; {
	case afloat && m.Phase == survey.Finished && t.truePlace().Distance(t.world.Site.Grid.Project(home)) <= homeWithin:
		outcome = Recovered
	case afloat:
		outcome = Afloat
	case !truth.Armed:
		outcome = Disarmed
	case t.pilot.present:
		outcome = Piloted
	}
	t.Outcomes = []string{outcome}
	if t.world.Grounded > 0 && slices.ContainsFunc(t.Schedule, func(f Fault) bool { return f.In != "" && (f.Kind == Sink || f.Kind == Shoal || f.Kind == Rock) }) {
		t.Outcomes = append(t.Outcomes, Grounded)
	} else if t.world.Grounded > 0 {
		t.Outcomes = append(t.Outcomes, Strayed)
	}
	if t.untouched {
		t.Outcomes = append(t.Outcomes, Untouched)
	}
	if t.unseen {
		t.Outcomes = append(t.Outcomes, Unknowing)
	}
}

func (r *Result) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Faults of seed %d:\n", r.Seed)
	when := func(f Fault) float64 {
		if f.In == "" {
			return math.Inf(1)
		}
		return f.At
	}
	for _, f := range slices.SortedStableFunc(slices.Values(r.Schedule), func(a, b Fault) int { return cmp.Compare(when(a), when(b)) }) {
		if f.In == "" {
			fmt.Fprintf(&text, "  %9s  %-9s  %v, due %g s after %s\n", "not met", "", f, f.After, f.Cue)
		} else {
			fmt.Fprintf(&text, "  %7.1f s  %-9s  %v\n", f.At, f.In, f)
		}
	}
	fmt.Fprintf(&text, "Checks over %d steps and %d restarts:\n", r.Steps, r.Restarts)
	var broken [rules]int
	if r.Violation != nil {
		broken[r.Violation.Rule]++
	}
	text.WriteString(r.Checked.text(broken))
	fmt.Fprintf(&text, "The vehicle: %s\n", strings.Join(r.Outcomes, "; "))
	return text.String()
}

func (c Checks) text(broken [rules]int) (text string) {
	for rule, words := range ruleWords {
		verdict := "held"
		if broken[rule] > 0 {
			verdict = "BROKEN"
		}
		text += fmt.Sprintf("  %-6s  %s (%d %s)\n", verdict, words.says, c[rule], words.counts)
	}
	return text
}
