package compute

import (
	"slices"

	"reefnode/internal/vec"
	"reefnode/models/internal/kernel"
)

// Softmax does eˣ/Σeˣ on so many lines of each row, after taking off the line's
// largest so that nothing overflows.
func Softmax(lines, width int) Step {
	const chunk = 32
	ones, floor := slices.Repeat([]float32{1}, width), slices.Repeat([]float32{-infinity}, Line)
	// A long line is first folded onto one vector's worth.
	var taps []kernel.Tap
	for at := 0; at < width && width >= 2*Line; at += Line {
		taps = append(taps, kernel.Tap{In: int32(min(at, width-Line))})
	}
	return Step{Work: 4 * lines * width * elementWork, Shares: true, Run: func(f *Frame) {
		var folded [chunk * Line]float32
		var each [chunk]float32
		for i, to := f.Share(f.Rows * lines); i < to; i += chunk {
			n := min(chunk, to-i)
			x, dst := f.In[0][i*width:][:n*width], f.Dst[i*width:][:n*width]
			candidates, length := x, width
			if taps != nil {
				w := kernel.Window{In: x, Out: folded[:], Start: floor, Taps: taps, Pixels: n, Step: width, Channels: Line, Low: -infinity, High: infinity}
				w.Run()
				candidates, length = folded[:], Line
			}
			for k := range n {
				each[k] = slices.Max(candidates[k*length:][:length])
			}
			b := kernel.Binary{Operation: kernel.Subtract, Dst: dst, X: x, Y: each[:], Rows: n, Columns: width, DstStride: width, XStride: width, YStride: 1, XStep: 1}
			b.Run()
			vec.Exp(dst, dst)
			for k := range n {
				each[k] = vec.Dot(dst[k*width:][:width], ones)
			}
			b.Operation, b.X = kernel.Divide, dst
			b.Run()
		}
	}}
}
