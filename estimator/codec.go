package estimator

import (
	"fmt"
	"math"

	"reefnode/internal/vec"
	"reefnode/models/chain"
	"reefnode/site"
)

// carry passes independent Gaussian inputs through the network. The mean is the
// output at the mean input. The variance comes from moving each input one
// standard deviation each way, and is exact for a linear network.
func carry(n *chain.Stage, x Moments) Moments {
	out := Moments{Width: n.Out, Mean: n.Run(nil, x.Mean)}
	out.Variance = make([]float32, len(out.Mean))
	var moved, y []float32
	for j := range n.In {
		for _, sign := range []float64{1, -1} {
			moved = append(moved[:0], x.Mean...)
			for i := j; i < len(moved); i += n.In {
				moved[i] += float32(sign * math.Sqrt(float64(x.Variance[i])))
			}
			y = n.Run(y, moved)
			vec.Axpy(-1, out.Mean, y)
			vec.MulAdd(out.Variance, y, y)
		}
	}
	vec.Affine(out.Variance, out.Variance, 0.5, 0)
	return out
}

// codec is a site's spectral models, loaded.
type codec struct {
	*chain.Chain // nil if the site has none
	coverRMSE    []float64
}

func loadCodec(s *site.Site, m site.Models) (codec, error) {
	c, err := chain.Load(s, m)
	if err != nil {
		return codec{}, fmt.Errorf("the site's %w", err)
	}
	return codec{c, m.CoverRMSE}, nil
}

// fork returns the same models, for use on another goroutine.
func (c codec) fork() codec {
	if c.Chain != nil {
		c.Chain = c.Fork()
	}
	return c
}

// importance returns how much of the spectrum each feature carries, as a
// standard deviation relative to the others: their mean square is 1.
func (c codec) importance() []float32 {
	d := c.Decoder.In
	x := newMoments(d, d)
	for j := range d {
		x.Variance[j*d+j] = 1
	}
	carried := carry(&c.Decoder, x)
	shares := make([]float32, d)
	var total float32
	for i, v := range carried.Variance {
		shares[i/carried.Width] += v
		total += v
	}
	for j, share := range shares {
		shares[j] = float32(math.Sqrt(float64(share/max(total, 1e-30)*float32(d)) + 1e-6))
	}
	return shares
}
