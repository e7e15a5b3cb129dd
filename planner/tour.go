package planner

import (
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/estimator/gp"
)

const (
	// climbCharge is how many metres of level flight a metre up or down is worth.
	climbCharge = 1.0
	// firmest is the softness of the budget at the end of a search.
	firmest = 0.025
)

// tour is the nodes that a vehicle means to visit, in order.
type tour []int32

// touring searches for the tour that most reduces the map's error. It changes
// one stretch at a time, and scores many versions of it against the rest.
type touring struct {
	*legs
	rng *rand.Rand
	// given is what will be sensed whatever the tour.
	given []gp.Reading
	peers timetable
	// The tour may run to horizon metres, and make stopLimit stops, or any
	// number if 0. What lies beyond is left to later searches.
	horizon   float64
	stopLimit int
	// ending is the node of the recovery point, if the way there is sensed too;
	// otherwise −1.
	ending int32
	// price is the gain that a second horizon would bring, at the tour's last rate.
	price float64

	kept  []gp.Reading
	sets  [][]gp.Reading
	gains []float64
}

// priced is a tour with the share of the budget that it takes, and the share
// that its turns and climbs are worth.
type priced struct {
	nodes      tour
	load, toll float64
}

func (t *touring) charge(nodes tour) priced {
	v := t.options.Vehicle
	var cost Cost
	var toll float64 // metres
	from, heading := int32(here), t.Heading
	for _, to := range nodes {
		l := t.leg(from, to)
		turn := math.Abs(Turn(heading, l.first))
		corner := Cost{0, turn / turnRate}
		if v.TurnRadius > 0 {
			// The arc's excess, and a whole circle for a node that is inside it.
			corner.Metres = v.TurnRadius * (turn - math.Sin(turn))
			if l.cost.Metres < 2*v.TurnRadius*math.Sin(min(turn, math.Pi/2)) {
				corner.Metres = 2 * math.Pi * v.TurnRadius
			}
			corner.Seconds = corner.Metres / v.Speed
		}
		toll += corner.Seconds*v.Speed + l.climb*climbCharge + t.peers.crowding(t.place(from), l.way, cost.Seconds, v.Speed)
		cost = cost.Plus(l.cost).Plus(corner)
		from, heading = to, l.last
	}
	if math.IsInf(cost.Metres, 1) {
		return priced{nodes, math.Inf(1), 0}
	}
	if math.IsInf(t.horizon, 1) {
		// With no budget to spend, distance is only a nuisance.
		return priced{nodes, 0, (toll + cost.Metres/4) / (float64(t.stopLimit) * t.span())}
	}
	whole := cost.Plus(t.homeFrom(from))
	return priced{nodes, max(cost.Metres/t.horizon, whole.Metres/t.Left.Metres, whole.Seconds/t.Left.Seconds), toll / t.horizon}
}

// merit is a tour's gain, less its charges. The budget is a wall of some
// softness, so that one stretch can grow before another shrinks.
func (t *touring) merit(p priced, gain, softness float64) float64 {
	return gain - t.price*(p.toll+softness*math.Exp(min(100, (p.load-1)/softness)))
}

// setPrice values the budget at the rate at which the second half of a tour gains.
func (t *touring) setPrice(nodes tour) {
	var sensed []gp.Reading
	t.eachLeg(nodes, t.ending, func(_ legKey, l *leg) { sensed = append(sensed, l.sensed...) })
	t.price = max(1e-9, 2*(t.fix(slices.Concat(t.given, sensed))-t.fix(slices.Concat(t.given, sensed[:len(sensed)/2]))))
}

// improve returns a better tour, and its merit. The budget begins as soft as
// given, and firms up.
func (t *touring) improve(nodes tour, rounds int, softness float64) (tour, float64) {
	score := math.Inf(-1)
	for round := range rounds {
		left := 1 - float64(round)/float64(max(1, rounds-1))
		nodes, score = t.choose(t.versions(nodes), firmest*math.Pow(softness/firmest, left))
	}
	return nodes, score
}

// choose returns the best of some versions of a tour, and its merit.
func (t *touring) choose(versions []tour, softness float64) (tour, float64) {
	options := []priced{t.charge(versions[0])}
	for _, nodes := range versions[1:] {
		// Those far over budget are not worth scoring.
		if p := t.charge(nodes); p.load < max(1+3*softness, options[0].load) {
			options = append(options, p)
		}
	}
	// What all versions sense is conditioned on once.
	var shared, has []legKey
	for i, o := range options {
		has = has[:0]
		t.eachLeg(o.nodes, t.ending, func(key legKey, _ *leg) {
			if i == 0 || slices.Contains(shared, key) {
				has = append(has, key)
			}
		})
		shared, has = has, shared
	}
	t.kept = append(t.kept[:0], t.given...)
	t.sets = slices.Grow(t.sets[:0], len(options))[:len(options)]
	for i, o := range options {
		t.sets[i] = t.sets[i][:0]
		t.eachLeg(o.nodes, t.ending, func(key legKey, l *leg) {
			if !slices.Contains(shared, key) {
				t.sets[i] = append(t.sets[i], l.sensed...)
			} else if i == 0 {
				t.kept = append(t.kept, l.sensed...)
			}
		})
	}
	t.gains = append(t.gains[:0], make([]float64, len(options))...)
	fixed := t.fix(t.kept)
	for i := range t.designs {
		t.designs[i].Extra(t.sets, t.gains)
	}
	best, most := 0, math.Inf(-1)
	for i, o := range options {
		if m := t.merit(o, fixed+t.gains[i], softness); m > most {
			best, most = i, m
		}
	}
	return options[best].nodes, most
}
