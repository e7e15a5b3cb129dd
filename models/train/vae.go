package train

import (
	"math"
	"math/rand/v2"

	"reefnode/internal/vec"
)

const (
	vaeWidth  = 26 // of its hidden layers, beside two units for each feature
	vaeRate   = 6e-3
	vaeChecks = 15
)

// vae is a variational autoencoder (Kingma and Welling, 2013). The encoder
// gives μ and ln σ² of each feature, and the loss of a row x is
//
//	|decoder(μ + σ·ε) − x·units|²/(2·noise) + ½·Σ (μ² + σ² − ln σ² − 1),   ε ~ N(0, I).
//
// A gradient has the same form.
type vae struct {
	params           []float32
	encoder, decoder *mlp
	features         int
	units            []float32 // of each input, in those of the outputs
	noise            float32   // the variance of each output

	z, sigma []float32 // for the last batch
}

func newVAE(units []float32, features int, noise float32) *vae {
	width := vaeWidth + 2*features
	in, out := []int{len(units), width, width, 2 * features}, []int{features, width, width, len(units)}
	half := countParams(in)
	v := &vae{params: make([]float32, half+countParams(out)), features: features, units: units, noise: noise}
	v.encoder, v.decoder = layOut(v.params[:half], in, ""), layOut(v.params[half:], out, "")
	return v
}

// startAsPCA makes the network pass the leading components, whose standard
// deviations as inputs are sd, straight through. From random weights it takes
// thousands of steps only to get that far.
func (v *vae) startAsPCA(sd []float32, rng *rand.Rand) {
	in, out := make([]float32, v.features), make([]float32, v.features)
	logVariances := v.encoder.layers[len(v.encoder.layers)-1].Bias[v.features:]
	for j := range in {
		in[j], out[j] = 1/sd[j], sd[j]*v.units[j]
		logVariances[j] = -float32(math.Log1p(float64(out[j] * out[j] / v.noise)))
	}
	v.encoder.passThrough(in, rng)
	v.decoder.passThrough(out, rng)
}

// passThrough sets y[j] = gains[j]·x[j], by x = Relu(x) − Relu(−x) on a pair of
// units in each hidden layer. The other units are random, and not yet heard.
func (m *mlp) passThrough(gains []float32, rng *rand.Rand) {
	m.randomize(rng)
	top := len(m.layers) - 1
	clear(m.layers[top].Weights)
	for j, gain := range gains {
		for side, sign := range []float32{1, -1} {
			unit := 2*j + side
			for _, l := range m.layers[:top] {
				for i := range l.In {
					l.Weights[i*l.Out+unit] = 0
				}
			}
			m.layers[0].Weights[j*m.layers[0].Out+unit] = sign
			for _, l := range m.layers[1:top] {
				l.Weights[unit*l.Out+unit] = 1
			}
			m.layers[top].Weights[unit*m.layers[top].Out+j] = sign * gain
		}
	}
}

// forward returns the encoder's outputs, and the decoder's less their targets.
func (v *vae) forward(x, epsilon []float32) (codes, residuals []float32) {
	d := v.features
	codes = v.encoder.forward(x)
	resize(&v.z, len(epsilon))
	resize(&v.sigma, len(epsilon))
	for row := 0; row < len(epsilon); row += d {
		for j, logVariance := range codes[2*row+d:][:d] {
			v.sigma[row+j] = min(logVariance/2, 10)
		}
		copy(v.z[row:], codes[2*row:][:d])
	}
	vec.Exp(v.sigma, v.sigma)
	vec.MulAdd(v.z, v.sigma, epsilon)
	residuals = v.decoder.forward(v.z)
	for row := 0; row < len(x); row += len(v.units) {
		for j, unit := range v.units {
			residuals[row+j] -= unit * x[row+j]
		}
	}
	return codes, residuals
}

// gradient writes the derivatives of the mean loss into grad. With g the
// derivative by z, they are g + μ by μ, and ½·(g·σ·ε + σ² − 1) by ln σ².
func (v *vae) gradient(grad *vae, x, epsilon []float32) {
	d := v.features
	perRow := float32(d) / float32(len(epsilon))
	codes, delta := v.forward(x, epsilon)
	vec.Affine(delta, delta, perRow/v.noise, 0)
	byZ := v.decoder.byInput(v.decoder.layers[0], v.decoder.backward(grad.decoder, v.z, delta))
	for row := 0; row < len(epsilon); row += d {
		code := codes[2*row:][:2*d]
		for j, g := range byZ[row:][:d] {
			sigma := v.sigma[row+j]
			code[j], code[d+j] = g+perRow*code[j], (g*sigma*epsilon[row+j]+perRow*(sigma*sigma-1))/2
		}
	}
	v.encoder.backward(grad.encoder, x, codes)
}

// fitVAE returns networks from a spectrum to its features' means, standardised,
// and back. It trains on the components of basis, in which distances are those
// between spectra, and stops by the held-out error of reconstruction.
func (d *dataset) fitVAE(basis *pca, features, checks int, rng *rand.Rand) (encoder, decoder layers, err error) {
	features = min(features, len(basis.sd))
	in, out := basis.softened(), basis.inUnits(0)
	var sd, units []float32
	for i := range basis.sd {
		sd, units = append(sd, float32(basis.sd[i]/in.sd[i])), append(units, float32(in.sd[i]/out.sd[i]))
	}
	// The noise is that of probabilistic PCA: what it leaves in each other direction.
	left := basis.variance * (1 - basis.leading(features).explained()) / float64(max(1, len(basis.mean)-features))
	noise := float32(max(left/(basis.sd[0]*basis.sd[0]), 1e-6))
	net, grad := newVAE(units, features, noise), newVAE(units, features, noise)
	net.startAsPCA(sd, rng)

	project := layers{in.encoder()}.stage()
	var held batch
	held.fill(through(project, d.heldOut))
	still := make([]float32, held.rows*features)
	var epsilon []float32
	descent{
		params: net.params, grad: grad.params, rate: vaeRate,
		slope: func(b *batch) {
			for i := range resize(&epsilon, b.rows*features) {
				epsilon[i] = float32(rng.NormFloat64())
			}
			net.gradient(grad, b.features, epsilon)
		},
		score: func() float64 {
			_, residuals := net.forward(held.features, still)
			return float64(vec.Dot(residuals, residuals))
		},
	}.run(through(project, d.training), checks, rng)

	encoder = layers(net.encoder.layers).after(in.encoder())
	s, err := d.spreadOf(encoder.stage())
	if err != nil {
		return nil, nil, err
	}
	s = spread{s.mean[:features], s.sd[:features]}
	return encoder.then(s.standardiser(2 * features)), layers(net.decoder.layers).after(s.restorer()).then(out.decoder()), nil
}
