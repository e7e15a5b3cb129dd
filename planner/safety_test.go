package planner

import (
	"flag"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"reefnode/estimator"
	"reefnode/site"
	"reefnode/site/geo"
)

var masks = flag.Int("masks", 150, "how many random masks and budgets to fly")

// mapOf returns the real estimator on a site, whose cells it gives a look.
func mapOf(t *testing.T, s *site.Site, look func(cell int) float32) *estimator.Map {
	t.Helper()
	band := site.Band{}
	for cell := range s.Grid.Cells() {
		band.Values = append(band.Values, look(cell))
	}
	s.Prior, s.Classes = []site.Band{band}, []string{"coral", "sand"}
	s.Learned = s.Prior // in place of terrain, so that cells are alike by their look alone
	m, err := estimator.New(s, "default")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// drawSurvey returns a maze and a survey of it, which may well be impossible.
func drawSurvey(seed uint64) (*site.Site, Options) {
	rng := rand.New(rand.NewPCG(seed, 3))
	side := 5 + rng.IntN(10)
	if seed%16 == 0 {
		side = 30 // too large for the default planner to see cell by cell
	}
	s := maze(rng, side, rng.IntN(3*side))
	c := s.Chart
	c.Margin = 1 + 12*rng.Float64()*rng.Float64()
	for range rng.IntN(side * side / 2) {
		s.Mapped[1+rng.IntN(len(s.Mapped)-1)] = false
	}
	anywhere := func() geo.XY {
		return geo.XY{X: c.Grid.West + float64(30*side)*rng.Float64(), Y: c.Grid.North - float64(30*side)*rng.Float64()}
	}
	names := slices.Concat(papers, []string{"lawnmower"}, slices.Repeat([]string{"default"}, 8))
	o := Options{Name: names[rng.IntN(len(names))], Step: 40 + 200*rng.Float64(), Seed: seed, Start: anywhere(), Budget: Unlimited, Vehicle: sub}
	if kind := rng.IntN(8); kind > 0 {
		recovery := []geo.XY{o.Start, anywhere()}[kind%2]
		o.Recovery = &recovery
	}
	kind := 1 + rng.IntN(3)
	if kind&1 != 0 {
		o.Budget.Metres = 1200 * rng.Float64()
	}
	if kind&2 != 0 {
		o.Budget.Seconds = 1500 * rng.Float64()
		sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
		o.Vehicle.Current = along(geo.XY{}, geo.XY{X: sin, Y: cos}, 0.8*rng.Float64())
	}
	if rng.IntN(4) == 0 {
		o.Vehicle.TurnRadius = 1 + 8*rng.Float64()
	}
	if rng.IntN(4) == 0 {
		o.Stops = 1 + rng.IntN(8)
	}
	return s, o
}

// The docs' figure is from: go test ./planner -run RandomMasks -masks 10000
func TestRandomMasksNeverGiveAnUnsafeLegOrStrandTheVehicle(t *testing.T) {
	refused, short, barred := 0, 0, 0
	for seed := uint64(0); int(seed)-refused < *masks; seed++ {
		s, o := drawSurvey(seed)
		c := s.Chart
		p, err := New(s, mapOf(t, s, scattered), o)
		if err != nil {
			if refused++; refused > 20+3**masks {
				t.Fatalf("most surveys are refused, as: %v", err)
			}
			continue
		}
		track, _ := follow(t, p)
		from, heading := o.Start, geo.XY{}
		for i, to := range track {
			// Only the first leg may begin within the margin of a hazard.
			if !c.Clear(from, to, c.Margin-1e-6) && (i > 0 || !c.Clear(from, to, 0)) {
				t.Fatalf("seed %d, %s: leg %d, from %v to %v, is not clear", seed, o.Name, i, from, to)
			}
			if turn := math.Abs(Turn(heading, Heading(from, to))); o.Vehicle.TurnRadius > 0 && turn > sharpest+1e-6 {
				t.Fatalf("seed %d, %s: leg %d turns %.0f°", seed, o.Name, i, turn*180/math.Pi)
			}
			from, heading = Ends(from, heading, track[i:i+1])
		}
		if spent := o.Vehicle.Cost(o.Start, geo.XY{}, track); !o.Budget.Covers(spent) {
			t.Fatalf("seed %d, %s: spent %v of %v", seed, o.Name, spent, o.Budget)
		}
		// Where the way in has too little room, the open water beside it serves.
		if at := o.Recovery; at != nil && from != *at {
			if _, open := p.approach(from, heading); open || from.Distance(*at) > c.WayBackLimit()+2*o.Vehicle.TurnRadius {
				t.Fatalf("seed %d, %s: ended at %v, not %v", seed, o.Name, from, *at)
			}
			if short++; !c.Clear(*at, *at, c.Margin) {
				barred++
			}
		}
	}
	t.Logf("%d surveys were flown, of which %d ended beside the recovery point, %d because it is within the margin; %d were refused", *masks, short, barred, refused)
}

func TestARecoveryPointFarUpANarrowChannelIsRefused(t *testing.T) {
	s, o := drawSurvey(11725)
	if _, err := New(s, nil, o); err == nil || !strings.Contains(err.Error(), "too far from water in which the vehicle can turn; the nearest") {
		t.Errorf("it gives error %v", err)
	}
}

func TestARefusalNamesAValueThatWorks(t *testing.T) {
	place := regexp.MustCompile(`is at (\S+)$`)
	amount := regexp.MustCompile(`point is (\d+) (m|s) away`)
	mended := map[string]int{}
	for seed := range uint64(500) {
		s, o := drawSurvey(seed)
		o.Name = "random-edge"
		_, err := New(s, nil, o)
		// The start, the recovery point and both budgets may each be wrong.
		for fixes := 0; err != nil; fixes++ {
			text := err.Error()
			if strings.Contains(text, "too narrow") && !place.MatchString(text) {
				break // the whole site is
			}
			if found := place.FindStringSubmatch(text); found != nil {
				at, _ := geo.ParseLatLon(found[1])
				if p := s.Grid.Project(at); strings.HasPrefix(text, "the start") {
					o.Start = p
					mended["start"]++
				} else {
					o.Recovery = &p
					mended["recovery"]++
				}
			} else if found := amount.FindStringSubmatch(text); found != nil {
				*map[string]*float64{"m": &o.Budget.Metres, "s": &o.Budget.Seconds}[found[2]], _ = strconv.ParseFloat(found[1], 64)
				mended[found[2]]++
			}
			if _, err = New(s, nil, o); err != nil && (fixes == 3 || err.Error()[:9] == text[:9] && !amount.MatchString(err.Error())) {
				t.Fatalf("seed %d: after %q: %v", seed, text, err)
			}
		}
	}
	if len(mended) != 4 {
		t.Errorf("the refusals were only of %v", mended)
	}
}

func TestATurningVehicleReachesARecoveryPointNearTheEdge(t *testing.T) {
	s := maze(rand.New(rand.NewPCG(1, 1)), 10, 0)
	at := geo.XY{X: s.Grid.West + 15, Y: s.Grid.North - 150}
	o := Options{Name: "random-edge", Step: 90, Start: at, Recovery: &at, Budget: Cost{700, math.Inf(1)}, Vehicle: sub}
	o.Vehicle.TurnRadius = 20
	p, err := New(s, mapOf(t, s, scattered), o)
	if err != nil {
		t.Fatal(err)
	}
	if track, _ := follow(t, p); track[len(track)-1] != at {
		t.Errorf("it ended %.0f m from the recovery point", track[len(track)-1].Distance(at))
	}
}
