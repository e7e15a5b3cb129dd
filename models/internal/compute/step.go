package compute

import "reefnode/models/internal/kernel"

// Step is one operation on a batch.
type Step struct {
	Run     func(*Frame)
	Work    int // about how many multiplications a row's time is worth
	Scratch int // elements that each thread needs
	Shares  bool
}

// Frame is what one thread is given for a step. Dst overlaps no input. If the
// step shares, the thread does only one of several parts.
type Frame struct {
	Rows        int
	Dst         []float32
	In          [3][]float32
	Scratch     []float32
	Part, Parts int
}

// Share returns this thread's stretch of n things.
func (f *Frame) Share(n int) (from, to int) {
	if f.Parts == 1 {
		return 0, n
	}
	return n * f.Part / f.Parts, n * (f.Part + 1) / f.Parts
}

// elementWork is the Work of moving one element.
const elementWork = 16

// Finish is what follows a weighted sum, while it is still in the cache: the
// frame's second input is added, then the limits apply, then the curve.
type Finish struct {
	Bias      []float32
	Residual  bool
	Low, High float32
	Curve     *kernel.Curve // or nil
}

var infinity = kernel.Infinity

// NewFinish returns the finish that changes nothing.
func NewFinish(channels int) Finish {
	return Finish{Bias: make([]float32, channels), Low: -infinity, High: infinity}
}

// Limited says whether the limits can change anything.
func (f *Finish) Limited() bool { return f.Low != -infinity || f.High != infinity }

// Map applies a function to each number of a dense input of so many elements a row.
func Map(apply func(dst, x []float32), width int) Step {
	return Step{Work: width * elementWork, Shares: true, Run: func(f *Frame) {
		from, to := f.Share(f.Rows * width)
		apply(f.Dst[from:to], f.In[0][from:to])
	}}
}

// Fill sets every element of dst.
func Fill[T any](dst []T, v T) {
	if len(dst) > 0 {
		dst[0] = v
	}
	for n := 1; n < len(dst); n *= 2 {
		copy(dst[n:], dst[:n])
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
