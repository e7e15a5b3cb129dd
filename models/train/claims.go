package train

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// The verdicts on a claim.
const (
	Reproduces = "reproduces"
	Unclear    = "no clear difference"
	Fails      = "does not reproduce"
)

// similar is how far the test error may exceed the training error, as a share.
const similar = 0.15

// Claim is something that the paper found, and whether this library shows it.
type Claim struct {
	Claim    string `json:"claim"`
	Verdict  string `json:"verdict"`
	Evidence string `json:"evidence"`
}

// lower judges whether errors a are below b, by the 95% interval of their mean
// difference on the same rows.
func lower(a, b []float64) string {
	mean, sd := stat.MeanStdDev(floats.SubTo(make([]float64, len(a)), a, b), nil)
	// The second term keeps rounding from counting, where both give the same answers.
	switch margin := 1.96*sd/math.Sqrt(float64(len(a))) + 1e-5*stat.Mean(b, nil); {
	case mean < -margin:
		return Reproduces
	case mean > margin:
		return Fails
	}
	return Unclear
}

func holds(condition bool) string {
	if condition {
		return Reproduces
	}
	return Fails
}

func (c *Comparison) claim(claim, verdict, format string, args ...any) {
	c.Claims = append(c.Claims, Claim{claim, verdict, fmt.Sprintf(format, args...)})
}

func (c *Comparison) judge(sizes int) {
	var gaps []float64
	narrower, falls, overfit := 0, 0, math.Inf(-1)
	for k := 1; k <= sizes; k++ {
		p, v := c.Find(PCA, k, Sets[testSet]), c.Find(VAE, k, Sets[testSet])
		c.claim(fmt.Sprintf("the VAE reconstructs better than PCA in %d-D", k), lower(v.each, p.each), "%.3g against %.3g", v.Mean, p.Mean)
		if gaps = append(gaps, p.Mean-v.Mean); v.SD < p.SD {
			narrower++
		}
		for _, r := range []Reconstruction{p, v} {
			if k > 1 && r.Mean < c.Find(r.Method, k-1, r.Set).Mean {
				falls++
			}
			overfit = max(overfit, r.Mean/max(c.Find(r.Method, k, Sets[0]).Mean, 1e-30)-1)
		}
	}
	c.claim("the VAE's errors vary less than PCA's", holds(narrower == sizes), "at %d of %d sizes", narrower, sizes)
	if sizes > 1 {
		c.claim("more features give less error", holds(falls == 2*(sizes-1)), "at %d of %d steps", falls, 2*(sizes-1))
	}
	if sizes == comparedFeatures {
		early, late := stat.Mean(gaps[:4], nil), stat.Mean(gaps[4:], nil)
		c.claim("the VAE's lead shrinks at 5 and 6 features", holds(late < early), "%.2g, from %.2g at 1 to 4", late, early)
	}
	c.claim("the three sets have similar errors", holds(overfit < similar), "test is at most %+.0f%% from training", 100*overfit)

	// The methods are in the paper's order, from worst to best.
	network := len(c.Unmixing) - 1
	for i := range network {
		c.beats(c.Unmixing[network], c.Unmixing[i])
	}
	for i := 1; i < network; i++ {
		c.beats(c.Unmixing[i], c.Unmixing[i-1])
	}
}

func (c *Comparison) beats(a, b Unmixing) {
	claim := fmt.Sprintf("%s unmixes better than %s, by ", strings.ToUpper(a.Method), strings.ToUpper(b.Method))
	c.claim(claim+"RMSE", lower(a.squares, b.squares), "%.3f against %.3f", a.RMSE, b.RMSE)
	c.claim(claim+"KLD", lower(a.divergences, b.divergences), "%.3f against %.3f", a.KLD, b.KLD)
}
