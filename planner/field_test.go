package planner

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"reefnode/estimator"
	"reefnode/site"
	"reefnode/site/geo"
)

// field is a textbook Gaussian process over a site's cells, in float64.
type field struct {
	belief    // for Cover
	grid      geo.Grid
	length    float64
	deviation func(cell int) float64
	seen      []int
}

const fieldNoise = 0.1

func patchy(cell int) float64 { return 0.3 + 2*float64(scattered(cell)) }

func (f *field) prior(a, b []int) *mat.Dense {
	k := mat.NewDense(len(a), len(b), nil)
	k.Apply(func(i, j int, _ float64) float64 {
		r := f.grid.Centre(a[i]).Distance(f.grid.Centre(b[j])) / f.length
		return f.deviation(a[i]) * f.deviation(b[j]) * math.Exp(-min(r*r/2, 20))
	}, k)
	return k
}

func (f *field) posterior(a, b []int) *mat.Dense {
	k := f.prior(a, b)
	if len(f.seen) == 0 {
		return k
	}
	gram := f.prior(f.seen, f.seen)
	for i := range f.seen {
		gram.Set(i, i, gram.At(i, i)+fieldNoise)
	}
	var solved, explained mat.Dense
	if err := solved.Solve(gram, f.prior(f.seen, b)); err != nil {
		panic(err)
	}
	explained.Mul(f.prior(a, f.seen), &solved)
	k.Sub(k, &explained)
	return k
}

func (f *field) variances(cells []int) (variances []float32) {
	for some := range slices.Chunk(cells, 16) {
		k := f.posterior(some, some)
		for i := range some {
			variances = append(variances, float32(k.At(i, i)))
		}
	}
	return variances
}

func (f *field) Joint(candidates, targets []int) []estimator.Joint {
	j := estimator.Joint{Noise: fieldNoise}
	j.VarianceA, j.VarianceB = f.variances(candidates), f.variances(targets)
	if len(targets) > 0 {
		for _, v := range f.posterior(candidates, targets).RawMatrix().Data {
			j.Covariance = append(j.Covariance, float32(v))
		}
	}
	return []estimator.Joint{j}
}

// after returns the field with more samples.
func (f *field) after(cells ...int) *field {
	g := *f
	g.seen = slices.Concat(f.seen, cells)
	return &g
}

// information is the fall in the targets' entropies that samples would bring.
func (f *field) information(samples, targets []int) (nats float64) {
	later := f.after(samples...).variances(targets)
	for t, variance := range f.variances(targets) {
		nats += math.Log(float64(variance+fieldNoise)/float64(later[t]+fieldNoise)) / 2
	}
	return nats
}

// fromCell returns the options of an open-ended survey with no budget.
func fromCell(s *site.Site, name string, cell int) Options {
	return Options{Name: name, Step: 150, Seed: 1, Start: s.Grid.Centre(cell), Budget: Unlimited, Vehicle: sub}
}

// firstStation is where a planner goes from its start.
func firstStation(t *testing.T, s *site.Site, b Belief, o Options) int {
	t.Helper()
	plan, err := mustNew(t, s, b, o).Next(Request{From: o.Start, Left: o.Budget})
	if err != nil || plan.Over {
		t.Fatalf("%s gives %+v, %v", o.Name, plan, err)
	}
	return plan.Station
}

// dry turns a station's chart cells into reef.
func dry(c *site.Chart, stations ...int) {
	width := c.Grid.Width / 3
	for _, station := range stations {
		for i := range 9 {
			c.Depth[(station/width*3+i/3)*c.Grid.Width+station%width*3+i%3] = 0.5
		}
	}
}
