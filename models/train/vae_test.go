package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"reefnode/site/table"
)

// loss is the equation on the type, written plainly.
func (v *vae) loss(x, epsilon []float32) (sum float64) {
	d, width := v.features, len(v.units)
	rows := len(epsilon) / d
	for row := range rows {
		code, z := v.encoder.forward(x[row*width:][:width]), make([]float32, d)
		for j := range z {
			mu, logVariance := float64(code[j]), float64(code[d+j])
			z[j] = float32(mu + math.Exp(logVariance/2)*float64(epsilon[row*d+j]))
			sum += (mu*mu + math.Exp(logVariance) - logVariance - 1) / 2
		}
		for j, y := range v.decoder.forward(z) {
			sum += math.Pow(float64(y-x[row*width+j]*v.units[j]), 2) / float64(2*v.noise)
		}
	}
	return sum / float64(rows)
}

func TestVAEGradientMatchesFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	units := []float32{1, 0.7, 0.4}
	net, grad := newVAE(units, 2, 0.5), newVAE(units, 2, 0.5)
	net.encoder.randomize(rng)
	net.decoder.randomize(rng)
	x, epsilon := []float32{1, -2, 0.5, -1, 0.3, 2}, []float32{0.8, -1.1, -0.4, 1.5}
	net.gradient(grad, x, epsilon)
	const h = 1e-3
	checked, here := 0, net.loss(x, epsilon)
	for i := 0; i < len(net.params); i += 3 {
		w := net.params[i]
		net.params[i] = w + h
		above := (net.loss(x, epsilon) - here) / h
		net.params[i] = w - h
		below := (here - net.loss(x, epsilon)) / h
		net.params[i] = w
		if math.Abs(above-below) > 0.01 {
			continue // the step crossed the corner of a Relu
		}
		checked++
		if got, want := float64(grad.params[i]), (above+below)/2; !(math.Abs(got-want) <= 6e-3) {
			t.Errorf("parameter %d: got %g, want %g", i, got, want)
		}
	}
	if checked < len(net.params)/3*9/10 {
		t.Errorf("only %d of %d parameters were checked", checked, len(net.params))
	}
}

// curved has spectra along an arc, which one linear feature cannot follow, and
// cover that is not linear in them.
func curved(rows int) *table.Library {
	rng, l := rand.New(rand.NewPCG(6, 6)), new(table.Library)
	for range rows {
		a := rng.Float32()
		spectrum := mix([]float32{a, 2 * (a - 0.5) * (a - 0.5), 1 - a})
		for j := range spectrum {
			spectrum[j] += float32(0.001 * rng.NormFloat64())
		}
		share := 0.05 + 0.9*a*a*a
		l.Spectra, l.Cover = append(l.Spectra, spectrum), append(l.Cover, []float32{share, 1 - share})
	}
	return l
}

func TestTheVAEFollowsACurve(t *testing.T) {
	t.Parallel()
	l := curved(300)
	x, errors := slices.Concat(l.Spectra...), map[string]float64{}
	for _, method := range []string{PCA, Best} {
		s, err := Fit(l, Options{Features: 1, Encoder: method, Unmixer: Imported, Seed: 1, Checks: 4})
		if err != nil {
			t.Fatal(err)
		}
		errors[s.Method] = rmse(apply(t, x, s.Encoder, s.Decoder), x)
		if square := rmse(apply(t, x, s.Encoder), make([]float32, len(l.Spectra))); math.Abs(square-1) > 1e-3 {
			t.Errorf("%s: the features' root mean square is %g", s.Method, square)
		}
	}
	if vae, ok := errors["vae + imported"]; !ok || vae > errors["pca + imported"]/3 {
		t.Errorf("the errors are %v", errors)
	}
}

func TestValidationPicksTheUnmixer(t *testing.T) {
	t.Parallel()
	linear := new(table.Library)
	linear.Spectra, linear.Cover = synthetic(300, 1e-4)
	for l, wantLinear := range map[*table.Library]bool{linear: true, curved(300): false} {
		s, err := Fit(l, Options{Features: 2, Encoder: PCA, Unmixer: Best, Seed: 1, Checks: 4})
		if err != nil {
			t.Fatal(err)
		}
		if (s.Linear != "") != wantLinear || (s.Unmixer == nil) != wantLinear || len(s.Trials) != 4 {
			t.Errorf("got %s from %+v", s.Method, s.Trials)
		}
	}
}
