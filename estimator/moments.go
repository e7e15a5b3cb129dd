package estimator

import "reefnode/estimator/gp"

// Moments are the mean and variance of several quantities at several cells:
// all of the first cell's, then the second's, and so on.
type Moments struct {
	Width          int
	Mean, Variance []float32
}

func newMoments(cells, width int) Moments {
	return Moments{width, make([]float32, cells*width), make([]float32, cells*width)}
}

// predictor gives a channel's posterior at some cells.
type predictor struct {
	cells []int
	of    func(*channel) *gp.Prediction
}

func at(cells []int) predictor {
	return predictor{cells, func(c *channel) *gp.Prediction { return c.posterior().Predict(cells) }}
}

// gather predicts channels and lays their outputs side by side.
func gather(channels []*channel, predict predictor) Moments {
	width := 0
	for _, c := range channels {
		width += c.layout.Outputs
	}
	var all Moments
	column := 0
	for _, c := range channels {
		p, n := predict.of(c), c.layout.Outputs
		if column == 0 {
			all = newMoments(len(p.Variance), width)
		}
		own := c.nugget * gp.NoiseVariance(c.kernel(), 1)
		for j := range n {
			gain := c.gain(j)
			for i, v := range p.Variance {
				all.Mean[i*width+column] = c.centre + c.scale[j]*(p.Mean[i*n+j]+c.expected(predict.cells[i], j))
				all.Variance[i*width+column] = gain * (v + own)
			}
			column++
		}
	}
	return all
}
