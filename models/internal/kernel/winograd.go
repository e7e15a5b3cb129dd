package kernel

import "unsafe"

// Winograd's F(m, r) gives m outputs of a filter of r taps from m + r − 1 = 6
// products, by evaluating at 0, ±pa, ±pb and ∞. These points round several times
// less than the customary 1 and 2, and their powers are exact in float32.
const (
	Points = 6
	pa, pb = 0.625, 1.5
	// The interpolation's divisors, for 0, ±pa and ±pb.
	over0, overA, overB = 1 / (pa * pa * pb * pb), 1 / (2 * pa * pa * (pa*pa - pb*pb)), 1 / (2 * pb * pb * (pb*pb - pa*pa))
)

var (
	powers  = [...]float32{pa, pb, pa * pa, pb * pb, pa*pa + pb*pb, pa * pa * pb * pb}
	weights = [...]float32{over0, overA, overB, pa * overA, pb * overB, pa * pa * overA, pb * pb * overB, pa * pa * pa * overA, pb * pb * pb * overB}
)

// Filter turns filters of 3 to 5 taps into their 6 factors, in place. The lines
// of g are so wide, and each column is a filter.
func Filter(g []float32, taps, width int) {
	for j := range width {
		var d [Points]float32
		for i := range taps {
			d[i] = g[i*width+j]
		}
		d[5] = d[taps-1]
		d[1], d[2], d[3], d[4] = evaluate(d[0], d[1], d[2], d[3], d[4])
		g[width+j], g[2*width+j], g[3*width+j], g[4*width+j], g[5*width+j] = d[1], d[2], d[3], d[4], d[5]
	}
}

// evaluate returns a polynomial's values at ±pa and ±pb.
func evaluate(g0, g1, g2, g3, g4 float32) (float32, float32, float32, float32) {
	evenA, oddA := g0+pa*pa*(g2+pa*pa*g4), pa*(g1+pa*pa*g3)
	evenB, oddB := g0+pb*pb*(g2+pb*pb*g4), pb*(g1+pb*pb*g3)
	return evenA + oddA, evenA - oddA, evenB + oddB, evenB - oddB
}

// TransformUnit divides the width of every Transform.
const TransformUnit = maxLanes

// Transform works on lines of Src, Width long and a stride apart, and gives
// lines of Dst. It does so Count times, moving on by the steps.
type Transform struct {
	Src, Dst             []float32
	Width, Count         int
	SrcStride, DstStride int
	SrcStep, DstStep     int

	constants *float32
}

// Spread turns 6 inputs into the 6 factors that go with a filter's.
func (t *Transform) Spread() { t.run(atSpread, &powers[0], Points, Points) }

// Collect turns 6 products into 2 to 4 outputs.
func (t *Transform) Collect(outputs int) { t.run(atCollect+outputs-2, &weights[0], Points, outputs) }

// Filters turns 3 taps into their 4 middle factors. The others are the outer taps.
func (t *Transform) Filters() { t.run(atFilters, &powers[0], 3, 4) }

func (t *Transform) run(kernel int, constants *float32, inputs, outputs int) {
	_ = t.Src[(t.Count-1)*t.SrcStep+(inputs-1)*t.SrcStride+t.Width-1]
	_ = t.Dst[(t.Count-1)*t.DstStep+(outputs-1)*t.DstStride+t.Width-1]
	if t.Width%TransformUnit != 0 {
		panic("kernel: a transform of the wrong width")
	}
	if s := &Sets[0]; s.Lanes > 1 {
		t.constants = constants
		s.call(kernel, unsafe.Pointer(t))
		return
	}
	for n := range t.Count {
		for j := range t.Width {
			var d [Points]float32
			for i := range inputs {
				d[i] = t.Src[n*t.SrcStep+i*t.SrcStride+j]
			}
			switch kernel {
			case atSpread:
				d = spread(d)
			case atFilters:
				d[0], d[1], d[2], d[3] = evaluate(d[0], d[1], d[2], 0, 0)
			default:
				d = collect(d, outputs)
			}
			for i, v := range d[:outputs] {
				t.Dst[n*t.DstStep+i*t.DstStride+j] = v
			}
		}
	}
}

func spread(d [Points]float32) [Points]float32 {
	evenA, oddA := d[4]-pb*pb*d[2], pa*(d[3]-pb*pb*d[1])
	evenB, oddB := d[4]-pa*pa*d[2], pb*(d[3]-pa*pa*d[1])
	return [Points]float32{
		d[4] - (pa*pa+pb*pb)*d[2] + pa*pa*pb*pb*d[0],
		evenA + oddA, evenA - oddA, evenB + oddB, evenB - oddB,
		d[5] - (pa*pa+pb*pb)*d[3] + pa*pa*pb*pb*d[1],
	}
}

func collect(m [Points]float32, outputs int) (y [Points]float32) {
	a, b := [2]float32{m[1] + m[2], m[1] - m[2]}, [2]float32{m[3] + m[4], m[3] - m[4]}
	y[0], y[outputs-1] = over0*m[0], m[5]
	for k := range outputs {
		y[k] += weights[1+2*k]*a[k%2] + weights[2+2*k]*b[k%2]
	}
	return y
}
