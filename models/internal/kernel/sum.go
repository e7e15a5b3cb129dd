package kernel

import "unsafe"

// Term is where the two factors of one product start.
type Term struct{ A, B int32 }

// Sum adds up matrix products, whose left factors may lie transposed:
//
//	C[i,j] = Σ A[term.A + i·AStride + d·AStep]·B[term.B + d·BStride + j],
//
// over the terms and the depth d. A convolution and both of its gradients are
// such sums.
type Sum struct {
	A, B, C                          []float32
	Terms                            []Term
	Rows, Depth, Columns             int
	AStride, AStep, BStride, CStride int
	Add                              bool // to what C holds

	// For the assembly: the rows to do, what they start from, the length of a
	// row of A, and some distances in bytes.
	row, end, startStride int
	start                 *float32
	span, last, termBytes int
}

var zeros [MaxColumns]float32

// Run computes a strip of at most Widest columns.
func (t *Sum) Run() {
	var a, b int32
	for _, term := range t.Terms {
		_, _ = t.A[term.A], t.B[term.B]
		a, b = max(a, term.A), max(b, term.B)
	}
	_ = t.A[int(a)+(t.Rows-1)*t.AStride+(t.Depth-1)*t.AStep]
	_ = t.B[int(b)+(t.Depth-1)*t.BStride+t.Columns-1]
	_ = t.C[(t.Rows-1)*t.CStride+t.Columns-1]
	s := For(t.Columns)
	if t.Columns > Widest() || min(t.Depth, t.AStep) < 1 {
		panic("kernel: a sum of the wrong size")
	}
	if s.Lanes == 1 || len(t.Terms) == 0 {
		t.plain()
		return
	}
	if t.start, t.startStride = &zeros[0], 0; t.Add {
		t.start, t.startStride = &t.C[0], t.CStride
	}
	t.span, t.last, t.termBytes = t.Depth*t.AStep, 4*(t.Columns-s.Lanes), 8*len(t.Terms)
	vectors := (t.Columns + s.Lanes - 1) / s.Lanes
	for t.row = 0; t.row < t.Rows; {
		height, n := nextRows(t.Rows - t.row)
		t.end = t.row + n
		s.call(atSum+2*MaxRows*(vectors-1)+height-1, unsafe.Pointer(t))
	}
}

// Widest returns the most columns of a Sum.
func Widest() int { return Sets[0].Lanes * Sets[0].Vectors }

func (t *Sum) plain() {
	for i := range t.Rows {
		sums := t.C[i*t.CStride:][:t.Columns]
		if !t.Add {
			clear(sums)
		}
		for _, term := range t.Terms {
			for d := range t.Depth {
				a := t.A[int(term.A)+i*t.AStride+d*t.AStep]
				for j, b := range t.B[int(term.B)+d*t.BStride:][:len(sums)] {
					sums[j] += a * b
				}
			}
		}
	}
}
