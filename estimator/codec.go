package estimator

import (
	"fmt"
	"math"
	"slices"

	"reefnode/internal/vec"
	"reefnode/models/onnx"
	"reefnode/site"
)

// network is an ONNX model whose shape has been checked.
type network struct {
	model   *onnx.Model
	session *onnx.Session
	in, out int
}

func loadNetwork(name string, file []byte, in, out int) (network, error) {
	model, err := onnx.Load(file)
	if err != nil {
		return network{}, fmt.Errorf("the site's %s: %w", name, err)
	}
	if model.Inputs() != in || model.Outputs() != out {
		return network{}, fmt.Errorf("the site's %s maps %d values to %d, not %d to %d", name, model.Inputs(), model.Outputs(), in, out)
	}
	return network{model, model.NewSession(), in, out}, nil
}

// run evaluates rows into dst, which it resizes and returns.
func (n network) run(dst, rows []float32) []float32 {
	size := len(rows) / n.in * n.out
	dst = slices.Grow(dst[:0], size)[:size]
	if err := n.session.Run(rows, dst); err != nil {
		panic(err) // only mismatched lengths fail, and these are derived from the model
	}
	return dst
}

// carry passes independent Gaussian inputs through the network. The mean is the
// output at the mean input. The variance comes from moving each input one
// standard deviation each way, and is exact for a linear network.
func (n network) carry(x Moments) Moments {
	out := Moments{Width: n.out, Mean: n.run(nil, x.Mean)}
	out.Variance = make([]float32, len(out.Mean))
	var moved, y []float32
	for j := range n.in {
		for _, sign := range []float64{1, -1} {
			moved = append(moved[:0], x.Mean...)
			for i := j; i < len(moved); i += n.in {
				moved[i] += float32(sign * math.Sqrt(float64(x.Variance[i])))
			}
			y = n.run(y, moved)
			vec.Axpy(-1, out.Mean, y)
			vec.MulAdd(out.Variance, y, y)
		}
	}
	vec.Affine(out.Variance, out.Variance, 0.5, 0)
	return out
}

// codec is a site's spectral models, loaded.
type codec struct {
	encoder, decoder, unmixer network
	coverRMSE                 []float64
}

func loadCodec(s *site.Site, m site.Models) (c codec, err error) {
	bands := len(s.Spectral.Wavelengths)
	c.coverRMSE = m.CoverRMSE
	if c.encoder, err = loadNetwork("encoder", m.Encoder, bands, m.Features); err != nil {
		return c, err
	}
	if c.decoder, err = loadNetwork("decoder", m.Decoder, m.Features, bands); err != nil {
		return c, err
	}
	c.unmixer, err = loadNetwork("unmixer", m.Unmixer, m.Features, len(s.Classes))
	return c, err
}

// fork returns the same models, for use on another goroutine.
func (c codec) fork() codec {
	for _, n := range []*network{&c.encoder, &c.decoder, &c.unmixer} {
		if n.model != nil {
			n.session = n.model.NewSession()
		}
	}
	return c
}

// importance returns how much of the spectrum each feature carries, as a
// standard deviation relative to the others: their mean square is 1.
func (c codec) importance() []float32 {
	d := c.decoder.in
	x := newMoments(d, d)
	for j := range d {
		x.Variance[j*d+j] = 1
	}
	carried := c.decoder.carry(x)
	shares := make([]float32, d)
	var total float32
	for i, v := range carried.Variance {
		shares[i/carried.Width] += v
		total += v
	}
	for j, share := range shares {
		shares[j] = float32(math.Sqrt(float64(share/total*float32(d)) + 1e-6))
	}
	return shares
}
