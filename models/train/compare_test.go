package train

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"reefnode/site/table"
)

func TestComparisonFindsWhatWasBuiltIn(t *testing.T) {
	t.Parallel()
	c, err := compare(t.Context(), curved(300), "none", 1, 3)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"the VAE reconstructs better than PCA in 1-D", "MLP unmixes better than FCLS, by RMSE"} {
		if i := slices.IndexFunc(c.Claims, func(c Claim) bool { return c.Claim == want }); i < 0 || c.Claims[i].Verdict != Reproduces {
			t.Errorf("%q is not among %+v", want, c.Claims)
		}
	}
	few := &table.Library{Spectra: [][]float32{mix(pure[0]), mix(pure[1]), mix(pure[2])}, Cover: pure}
	if _, err := Compare(t.Context(), few, "none", 1); err == nil || !strings.Contains(err.Error(), "mixed cover") {
		t.Errorf("three pure spectra give %v", err)
	}
}

func TestVerdicts(t *testing.T) {
	low, high, noisy := []float64{1, 2, 3, 4}, []float64{1.1, 2.2, 3.1, 4.2}, []float64{2, 1.5, 3.5, 3.5}
	if got := []string{lower(low, high), lower(high, low), lower(low, noisy), lower(low, low)}; !slices.Equal(got, []string{Reproduces, Fails, Unclear, Unclear}) {
		t.Errorf("got %v", got)
	}
}

func TestSelectionKeepsTheRare(t *testing.T) {
	l, rng := new(table.Library), rand.New(rand.NewPCG(7, 7))
	for i := range 1000 {
		a := 0.01 * rng.Float32()
		cover := []float32{a, 0, 1 - a}
		if i%500 == 7 {
			cover = pure[i/500]
		}
		l.Spectra, l.Cover = append(l.Spectra, mix(cover)), append(l.Cover, cover)
	}
	s, err := Select(l, 10, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, rare := range pure[:2] {
		if i := slices.IndexFunc(s.Cover, func(c []float32) bool { return slices.Equal(c, rare) }); i < 0 || !slices.Equal(s.Spectra[i], mix(rare)) || len(s.Cover) != 10 {
			t.Errorf("%v is not among %v", rare, s.Cover)
		}
	}
}

// From 0, the points 1 and 3 are drawn as 1 to 9.
func TestSeedsAreDrawnBySquaredDistance(t *testing.T) {
	rng, counts := rand.New(rand.NewPCG(8, 8)), [3]float64{}
	for range 3000 {
		if picked := seeds([][]float32{{0, 1, 3}}, 2, rng); picked[0] == 0 {
			counts[picked[1]]++
		}
	}
	if share := counts[1] / (counts[1] + counts[2]); counts[0] > 0 || share < 0.07 || share > 0.13 {
		t.Errorf("the second draws are %v", counts)
	}
	if picked := seeds([][]float32{{2, 2, 5, 5}}, 3, rng); len(picked) != 2 {
		t.Errorf("two distinct points give %v", picked)
	}
}
