package estimator

import "math"

func root(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// arcsine spreads out shares near 0 and 1, where they vary least, so that one
// variance suits them all.
func arcsine(share float32) float32 {
	return float32(math.Asin(math.Sqrt(float64(max(0, min(share, 1))))))
}

// fromArcsine gives the moments of sin²t for t ~ N(m, v):
//
//	mean     = (1 − cos 2m·e^(−2v)) / 2
//	variance = (1 − e^(−4v))·(1 − cos 4m·e^(−4v)) / 8
func fromArcsine(x Moments) Moments {
	out := newMoments(len(x.Mean)/x.Width, x.Width)
	for i, m := range x.Mean {
		cos := math.Cos(2 * max(0, min(float64(m), math.Pi/2)))
		decay := math.Exp(-2 * float64(x.Variance[i]))
		out.Mean[i] = float32((1 - cos*decay) / 2)
		out.Variance[i] = float32((1 - decay*decay) * (1 - (2*cos*cos-1)*decay*decay) / 8)
	}
	return out
}

// fromShares keeps shares, and their variances, within what a share can be.
func fromShares(x Moments) Moments {
	out := newMoments(len(x.Mean)/x.Width, x.Width)
	for i, m := range x.Mean {
		out.Mean[i] = max(1e-4, min(m, 1))
		out.Variance[i] = max(1e-6, min(x.Variance[i], 0.25))
	}
	return out
}

// withError adds what an unmixer or a classifier gets wrong even where it has looked.
func withError(coverRMSE []float64, decode func(Moments) Moments) func(Moments) Moments {
	return func(x Moments) Moments {
		out := decode(x)
		for i := range out.Variance {
			rmse := coverRMSE[i%out.Width]
			out.Variance[i] += float32(rmse*rmse) + 1e-6
		}
		return out
	}
}
