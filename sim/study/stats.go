package study

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Number is NaN where there is no answer: null in JSON, and empty in CSV.
type Number float64

var unknown = Number(math.NaN())

// Known reports whether there is an answer.
func (n Number) Known() bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

func (n Number) String() string {
	if !n.Known() {
		return ""
	}
	return strconv.FormatFloat(float64(n), 'g', 7, 64)
}

// MarshalJSON gives the same digits as the tables.
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.Known() {
		return []byte("null"), nil
	}
	return []byte(n.String()), nil
}

// Estimate is a mean over starts, with Student's 95% interval. One start gives
// no interval.
type Estimate struct {
	Mean Number `json:"mean"`
	Low  Number `json:"low"`
	High Number `json:"high"`
}

// Margin is half the interval's width.
func (e Estimate) Margin() Number { return (e.High - e.Low) / 2 }

// Mean estimates the mean of one or more independent repeats.
func Mean(values []float64) Estimate {
	n := float64(len(values))
	if n < 2 {
		return Estimate{Number(values[0]), unknown, unknown}
	}
	mean, sd := stat.MeanStdDev(values, nil)
	half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * sd / math.Sqrt(n)
	return Estimate{Number(mean), Number(mean - half), Number(mean + half)}
}

// staysBelow returns the x from which the line through some points is at or
// under a level. A dip on the way, which noise can give, does not count.
func staysBelow(xs, ys []float64, level float64) Number {
	for i, y := range slices.Backward(ys) {
		switch {
		case y <= level:
		case i == len(ys)-1:
			return unknown
		default:
			return Number(xs[i] + (xs[i+1]-xs[i])*(y-level)/(y-ys[i+1]))
		}
	}
	return Number(xs[0])
}
