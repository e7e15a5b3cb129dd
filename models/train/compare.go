package train

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"reefnode/models/unmix"
	"reefnode/site/table"
)

const (
	comparedFeatures = 6
	// kldFloor is the least share that a method is taken to predict. Least squares
	// gives exact zeros, whose divergence is infinite.
	kldFloor = 1e-4
)

// Sets are the equal parts that a comparison divides a library into.
var Sets = []string{"training", "validation", "test"}

const testSet = 2

// Comparison is the first two experiments of Candela et al. (2021).
type Comparison struct {
	Rows           int              `json:"rows_per_set"`
	Reconstruction []Reconstruction `json:"reconstruction"`
	Unmixing       []Unmixing       `json:"unmixing"`
	Claims         []Claim          `json:"claims"`
}

// Reconstruction is the RMSE of each spectrum of a set, encoded and decoded.
type Reconstruction struct {
	Method   string  `json:"method"`
	Features int     `json:"features"`
	Set      string  `json:"set"`
	Mean     float64 `json:"mean"`
	SD       float64 `json:"sd"`

	each []float64
}

// Unmixing is a method's error on the test set.
type Unmixing struct {
	Method string  `json:"method"`
	RMSE   float64 `json:"rmse"`
	KLD    float64 `json:"kld"`

	squares, divergences []float64 // of each row
}

// Compare sets PCA against the VAE, and least squares against the network. Only
// the training set is fitted to, and the validation set says when to stop.
func Compare(ctx context.Context, from *table.Library, scaling string, seed uint64) (*Comparison, error) {
	return compare(ctx, from, scaling, seed, maxChecks)
}

func compare(ctx context.Context, from *table.Library, scaling string, seed uint64, checks int) (*Comparison, error) {
	from, err := Select(from, PaperRows, seed)
	if err != nil {
		return nil, err
	}
	lib, err := newLibrary(from.Spectra, from.Cover)
	if err != nil {
		return nil, err
	}
	rows := lib.examples()
	if fewMixed(rows) {
		return nil, fmt.Errorf("the comparisons need at least %d spectra of mixed cover", enoughMixed)
	}
	shuffle(rows, rand.New(rand.NewPCG(seed, 3)))
	n := len(rows) / len(Sets)
	// Here rows holds the test set, which nothing is fitted to.
	raw := &dataset{training: rows[:n], heldOut: rows[n : 2*n], rows: rows[2*n : 3*n]}
	scaled, err := raw.scaled(scaling)
	if err != nil {
		return nil, err
	}
	sets := [][]example{scaled.training, scaled.heldOut, scaled.rows}
	d := &dataset{rows: scaled.training, training: scaled.training, heldOut: scaled.heldOut}
	basis, err := basisOf(d.training)
	if err != nil {
		return nil, err
	}

	c := &Comparison{Rows: n}
	results := make([][]Reconstruction, min(comparedFeatures, len(basis.sd)))
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(runtime.GOMAXPROCS(0))
	for i := range results {
		jobs.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			encoder, decoder, err := d.fitVAE(basis, i+1, checks, rand.New(rand.NewPCG(seed, uint64(10+i))))
			if p := basis.leading(i + 1); err == nil {
				results[i] = append(measure(PCA, layers{p.encoder()}, layers{p.decoder()}, sets), measure(VAE, encoder, decoder, sets)...)
			}
			return err
		})
	}
	jobs.Go(func() (err error) {
		net, _ := d.fitOnSpectra(basis, checks, rand.New(rand.NewPCG(seed, 4)))
		var test batch
		test.fill(sets[testSet])
		c.Unmixing, err = raw.compareLinear(test.cover)
		c.Unmixing = append(c.Unmixing, scoreUnmixing(MLP, net.stage()(test.features), test.cover, test.rows))
		return err
	})
	if err := jobs.Wait(); err != nil {
		return nil, err
	}
	c.Reconstruction = slices.Concat(results...)
	c.judge(len(results))
	return c, nil
}

func measure(method string, encoder, decoder layers, sets [][]example) (all []Reconstruction) {
	for i, set := range sets {
		r := Reconstruction{Method: method, Features: decoder[0].In, Set: Sets[i], each: reconstruction(encoder, decoder, set)}
		for row, square := range r.each {
			r.each[row] = math.Sqrt(square)
		}
		r.Mean, r.SD = stat.MeanStdDev(r.each, nil)
		all = append(all, r)
	}
	return all
}

// compareLinear unmixes d.rows, in reflectance: that is where mixing is linear.
func (d *dataset) compareLinear(truth []float32) (all []Unmixing, err error) {
	err = d.eachLinear(d.rows, func(method string, abundances []float32) {
		all = append(all, scoreUnmixing(method, abundances, truth, len(d.rows)))
	})
	return all, err
}

// scoreUnmixing takes the RMSE of abundances as they are, and the divergence
// once they have been made fractions.
func scoreUnmixing(method string, abundances, truth []float32, rows int) Unmixing {
	classes := len(truth) / rows
	u := Unmixing{Method: method, squares: squaredErrors(abundances, truth, classes)}
	for i := 0; i < len(truth); i += classes {
		unmix.Fractions(abundances[i : i+classes])
		u.divergences = append(u.divergences, divergence(abundances[i:i+classes], truth[i:i+classes], kldFloor))
	}
	u.RMSE, u.KLD = rootMean(u.squares), stat.Mean(u.divergences, nil)
	return u
}

// Find returns one result, which must exist.
func (c *Comparison) Find(method string, features int, set string) Reconstruction {
	return c.Reconstruction[slices.IndexFunc(c.Reconstruction, func(r Reconstruction) bool {
		return r.Method == method && r.Features == features && r.Set == set
	})]
}
