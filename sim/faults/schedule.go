package faults

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/ardusub"
)

// What a fault's time is counted from, besides the node's first being in a state.
const (
	Launch   = "launch"
	Previous = "the fault before it"
)

// States lists what the node may be doing: a phase, a stage of recovery, or nothing.
var States = []string{
	survey.Standby.String(), string(survey.Steering), string(survey.Returning), string(survey.Holding),
	string(survey.Surfacing), string(survey.Ascending), string(survey.Stopping), string(survey.Released), string(survey.Finished), down,
}

const down = "down"

// Fault is one entry of a schedule. Times are seconds.
type Fault struct {
	Kind    Kind    `json:"kind"`
	What    string  `json:"what,omitempty"`
	Size    float64 `json:"size,omitempty"`
	Unit    string  `json:"unit,omitempty"`
	Bearing float64 `json:"toward_deg,omitempty"`
	// It is due After its Cue, and waits for any other of its kind to end.
	Cue     string  `json:"cue"`
	After   float64 `json:"after_s"`
	For     float64 `json:"for_s,omitempty"`
	ForGood bool    `json:"for_good,omitempty"`

	// In is the node's state when it struck, At that time since the launch; or
	// empty if the flight ended first. Overlaps says that another was in force.
	In       string  `json:"struck_in,omitempty"`
	At       float64 `json:"struck_at_s,omitempty"`
	Overlaps bool    `json:"overlaps,omitempty"`
}

func (f Fault) String() string {
	words := []string{string(f.Kind)}
	if f.What != "" {
		words = append(words, "("+f.What+")")
	}
	if f.Size != 0 {
		words = append(words, fmt.Sprintf("by %g %s", f.Size, f.Unit))
	}
	if recipeOf(f.Kind).aimed {
		words = append(words, fmt.Sprintf("toward %g°", f.Bearing))
	}
	if f.ForGood {
		words = append(words, "for good")
	} else if f.For > 0 {
		words = append(words, fmt.Sprintf("for %g s", f.For))
	}
	return strings.Join(words, " ")
}

func seconds(s float64) time.Duration { return time.Duration(math.Round(s * float64(time.Second))) }

// horizon guesses how many seconds a mission will last.
func horizon(s sim.Scene, m survey.Mission) float64 {
	least := cmp.Or(s.Endurance, ardusub.DefaultEndurance).Seconds() * min(cmp.Or(m.Battery, 100), 100-m.Reserve) / 100
	for _, limit := range []float64{m.Distance / m.Cruise(), m.Time.Seconds(), float64(m.Samples) * 80 / m.Cruise()} {
		if limit > 0 {
			least = min(least, limit)
		}
	}
	return least
}

// drawing is a schedule in the making.
type drawing struct {
	*rand.Rand
	faults  []Fault
	kinds   []recipe // each as many times as its weight
	horizon float64
	boat    bool
}

// Draw returns the schedule that a seed gives for a mission.
func Draw(seed uint64, s sim.Scene, m survey.Mission) []Fault {
	d := &drawing{Rand: rand.New(rand.NewPCG(seed, 0x6661756c7473)), horizon: horizon(s, m), boat: s.Vehicle == ardusub.Boat}
	camera := s.Sensors == sim.Camera || s.Sensors == sim.Both
	for _, r := range recipes {
		switch {
		case r.subOnly && d.boat:
		case (r.kind == CameraHang || r.kind == CameraLie) && !camera:
		case (r.kind == SpectrometerHang || r.kind == SpectrometerLie) && s.Sensors == sim.Camera:
		default:
			d.kinds = append(d.kinds, slices.Repeat([]recipe{r}, r.weight)...)
		}
	}
	// Faults come in bursts, as one that meets another is what finds defects.
	for range 2 + d.IntN(4) {
		d.burst()
	}
	// A long mission gets more, of the sort that it should outlive.
	for range int(min(d.horizon-400, 3000) / 50) {
		if r := d.any(); !r.ends && r.kind != Takeover && r.kind != Order {
			r.forGood, r.seconds.most, r.size.most = 0, math.Sqrt(r.seconds.least*r.seconds.most), math.Sqrt(r.size.least*r.size.most)
			d.add(r, Launch, d.Float64()*d.horizon)
		}
	}
	if d.IntN(6) == 0 {
		d.add(d.any(), Launch, 1.5*d.Float64())
	}
	for range 1 + d.IntN(3) {
		d.ambush()
	}
	return d.faults
}

func (d *drawing) any() recipe { return d.kinds[d.IntN(len(d.kinds))] }

func (d *drawing) from(s span) float64 {
	if s.least == 0 {
		return 0
	}
	return s.least * math.Pow(s.most/s.least, d.Float64())
}

func tenths(x float64) float64 { return math.Round(10*x) / 10 }

// burst adds a fault at any time, and some that follow hard on it.
func (d *drawing) burst() {
	kinds := []recipe{d.any()}
	for d.IntN(2) == 0 {
		kinds = append(kinds, d.any())
	}
	share := d.Float64()
	if slices.ContainsFunc(kinds, func(r recipe) bool { return r.ends || r.kind == Takeover }) {
		share = (1 + share) / 2
	}
	d.add(kinds[0], Launch, 0.9*share*d.horizon)
	for _, r := range kinds[1:] {
		d.add(r, Previous, d.from(span{0.03, 20}))
	}
}

// ambush adds a fault that waits for a state which lasts only moments, and
// another to bring that state about.
func (d *drawing) ambush() {
	state, late := States[2+d.IntN(6)], (0.7+0.2*d.Float64())*d.horizon
	switch state {
	case string(survey.Holding):
		d.add(recipeOf(PositionLoss), Launch, 0.9*d.Float64()*d.horizon)
	case string(survey.Ascending):
		d.add(recipe{kind: PositionLoss, seconds: span{20, 60}}, Launch, late)
	case string(survey.Released):
		d.add(recipeOf(Takeover), Launch, late)
	case string(survey.Surfacing), string(survey.Stopping):
		if state = string(survey.Surfacing); d.boat {
			d.add(d.any(), string(survey.Stopping), 0) // it lasts one step
			return
		}
	}
	d.add(d.any(), state, d.from(span{0.02, 2}))
}

func (d *drawing) add(r recipe, cue string, after float64) {
	f := Fault{Kind: r.kind, Cue: cue, After: tenths(after), For: tenths(d.from(r.seconds)), Size: tenths(d.from(r.size)), Unit: r.unit}
	if d.Float64() < r.forGood && (r.kind != PositionLoss || after > d.horizon/2) {
		f.For, f.ForGood = 0, true
	}
	if r.signed && d.IntN(2) == 0 {
		f.Size = -f.Size
	}
	if r.aimed {
		f.Bearing = float64(d.IntN(360))
	}
	if r.what != nil {
		f.What = r.what[d.IntN(len(r.what))]
	}
	if f.Kind == Takeover && d.boat {
		f.What = []string{"MANUAL", "HOLD", "LOITER", "RTL", disarm}[slices.Index(r.what, f.What)]
	}
	d.faults = append(d.faults, f)
	// Most often someone gives the survey another go.
	switch {
	case f.Kind == Order && f.What == string(survey.Hold) && d.IntN(40) > 0:
		d.faults = append(d.faults, Fault{Kind: Order, What: string(survey.Start), Cue: Previous, After: tenths(d.from(span{10, 60}))})
	case f.Kind != Takeover && f.Kind != Reboot && f.Kind != Stop || d.IntN(6) == 0:
	default:
		if d.IntN(4) == 0 {
			d.add(recipeOf(Kill), Previous, d.from(span{0.02, 3}))
		}
		back := Fault{Kind: HandBack, What: withOrder, Cue: Previous, After: tenths(d.from(span{0.3, 20})), For: 60}
		if d.IntN(4) == 0 {
			back.What, back.For = withoutOrder, 0
		}
		d.faults = append(d.faults, back)
	}
}
