package kernel

import "unsafe"

// Winograd's F(4, 3) gives 4 outputs of a 3-tap filter from 6 products, by
// evaluating at 0, ±pa, ±pb and ∞. These points round several times less than the
// customary 1 and 2, and their powers are exact in float32.
const pa, pb = 0.625, 1.5

var powers = [...]float32{pa, pb, pa * pa, pb * pb, pa*pa + pb*pb, pa * pa * pb * pb, pa * pa * pa, pb * pb * pb}

// Filter returns a filter's 6 factors.
func Filter(g0, g1, g2 float32) [6]float32 {
	const overA, overB = 1 / (2 * pa * pa * (pa*pa - pb*pb)), 1 / (2 * pb * pb * (pb*pb - pa*pa))
	evenA, evenB := g0+pa*pa*g2, g0+pb*pb*g2
	return [6]float32{
		g0 * (1 / (pa * pa * pb * pb)),
		(evenA + pa*g1) * overA, (evenA - pa*g1) * overA,
		(evenB + pb*g1) * overB, (evenB - pb*g1) * overB,
		g2,
	}
}

// TransformUnit divides the width of every Transform.
const TransformUnit = maxLanes

// Transform works on 6 lines of Src, Width long and a stride apart, and gives
// lines of Dst. It does so Count times, moving on by the steps.
type Transform struct {
	Src, Dst             []float32
	Width, Count         int
	SrcStride, DstStride int
	SrcStep, DstStep     int

	constants *[len(powers)]float32
}

// Spread turns 6 inputs into the 6 factors that go with a filter's.
func (t *Transform) Spread() { t.run(0, 6) }

// Collect turns 6 products into 4 outputs.
func (t *Transform) Collect() { t.run(1, 4) }

func (t *Transform) run(direction, outputs int) {
	_ = t.Src[(t.Count-1)*t.SrcStep+5*t.SrcStride+t.Width-1]
	_ = t.Dst[(t.Count-1)*t.DstStep+(outputs-1)*t.DstStride+t.Width-1]
	if t.Width%TransformUnit != 0 {
		panic("kernel: a transform of the wrong width")
	}
	if s := &Sets[0]; s.Lanes > 1 {
		t.constants = &powers
		s.call(atWinograd+direction, unsafe.Pointer(t))
		return
	}
	for n := range t.Count {
		for j := range t.Width {
			var d [6]float32
			for i := range d {
				d[i] = t.Src[n*t.SrcStep+i*t.SrcStride+j]
			}
			if direction == 0 {
				d = spread(d)
			} else {
				d = collect(d)
			}
			for i, v := range d[:outputs] {
				t.Dst[n*t.DstStep+i*t.DstStride+j] = v
			}
		}
	}
}

func spread(d [6]float32) [6]float32 {
	evenA, oddA := d[4]-pb*pb*d[2], pa*(d[3]-pb*pb*d[1])
	evenB, oddB := d[4]-pa*pa*d[2], pb*(d[3]-pa*pa*d[1])
	return [6]float32{
		d[4] - (pa*pa+pb*pb)*d[2] + pa*pa*pb*pb*d[0],
		evenA + oddA, evenA - oddA, evenB + oddB, evenB - oddB,
		d[5] - (pa*pa+pb*pb)*d[3] + pa*pa*pb*pb*d[1],
	}
}

func collect(m [6]float32) [6]float32 {
	evenA, oddA, evenB, oddB := m[1]+m[2], m[1]-m[2], m[3]+m[4], m[3]-m[4]
	return [6]float32{m[0] + evenA + evenB, pa*oddA + pb*oddB, pa*pa*evenA + pb*pb*evenB, m[5] + pa*pa*pa*oddA + pb*pb*pb*oddB}
}
