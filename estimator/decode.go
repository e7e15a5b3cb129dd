package estimator

import "math"

// Arcsine spreads out shares near 0 and 1, where they vary least, so that one
// variance suits them all.
func Arcsine[T float32 | float64](share T) T {
	return T(math.Asin(math.Sqrt(float64(max(0, min(share, 1))))))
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

// fromShares keeps shares within what a share can be. The process has one variance
// for all cover, but a share p can be out by less the nearer it is to 0 or 1. So a
// cell's mean variance is dealt out by p(1 − p), with a floor in case p is wrong.
func fromShares(x Moments) Moments {
	const floor = 0.2
	out, even := newMoments(len(x.Mean)/x.Width, x.Width), 1/float32(x.Width)
	for first := 0; first < len(x.Mean); first += x.Width {
		var mean float32
		for _, v := range x.Variance[first : first+x.Width] {
			mean += v * even
		}
		for i := first; i < first+x.Width; i++ {
			p := max(1e-4, min(x.Mean[i], 1))
			out.Mean[i], out.Variance[i] = p, max(1e-6, min(mean*(floor+p*(1-p)/(even*(1-even))), 0.25))
		}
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
