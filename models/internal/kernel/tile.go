package kernel

import "unsafe"

// Tile is a strip of a matrix product, whose rows of A may be gathered from an
// image. With k counting through the taps and the depth within each,
//
//	C[i,j] = clamp(Start[i,j] + Σ A[Rows[i] + Taps[t] + d]·B[k,j] + Residual[i,j]).
//
// Rows and Taps ascend from 0 or more. Start may be C.
type Tile struct {
	A, B, C, Start []float32
	Residual       []float32 // laid out like C, or nil
	Rows, Taps     []int32
	Depth, Columns int
	// Strides between rows. With a StartStride of 0, Start is a bias.
	BStride, CStride, StartStride int
	Low, High                     float32
	// Streamed says that what follows B in memory is needed next, and is worth
	// fetching meanwhile.
	Streamed bool
	// Next is what to fetch meanwhile if B is not streamed, or nil.
	Next []float32

	// For the assembly: the rows to do, and some distances in bytes.
	row, end                         int
	last, tapBytes, ahead, aheadStep int
}

// Tile computes a strip of s.Lanes to s.Lanes·s.Vectors columns.
func (s *Set) Tile(t *Tile) {
	rows, depth := len(t.Rows), len(t.Taps)*t.Depth
	_ = t.A[int(t.Rows[rows-1])+int(t.Taps[len(t.Taps)-1])+t.Depth-1]
	_ = t.B[(depth-1)*t.BStride+t.Columns-1]
	_ = t.C[(rows-1)*t.CStride+t.Columns-1]
	_ = t.Start[(rows-1)*t.StartStride+t.Columns-1]
	if t.Residual != nil {
		_ = t.Residual[(rows-1)*t.CStride+t.Columns-1]
	}
	if t.Columns < s.Lanes || t.Columns > s.Lanes*s.Vectors || t.Depth < 1 {
		panic("kernel: a tile of the wrong size")
	}
	if s.Lanes == 1 {
		t.plain()
		return
	}
	t.last, t.tapBytes, t.ahead, t.aheadStep = 4*(t.Columns-s.Lanes), 4*len(t.Taps), 0, 0
	// The passes over B share out the fetching.
	passes := (rows + MaxRows - 1) / MaxRows
	if len(t.Next) > 0 {
		t.ahead, t.aheadStep = int(uintptr(unsafe.Pointer(&t.Next[0]))-uintptr(unsafe.Pointer(&t.B[0]))), 4*len(t.Next)/(passes*depth)
	} else if t.Streamed {
		t.ahead, t.aheadStep = 4*depth*t.BStride, (4*t.BStride+passes-1)/passes
		if passes == 1 {
			t.ahead = 4096
		}
	}
	vectors := (t.Columns + s.Lanes - 1) / s.Lanes
	for t.row = 0; t.row < rows; {
		height, n := nextRows(rows - t.row)
		t.end = t.row + n
		s.call(atTile+2*MaxRows*(vectors-1)+height-1, unsafe.Pointer(t))
		t.ahead += n / height * depth * t.aheadStep
	}
}

func (t *Tile) plain() {
	var room [MaxColumns]float32
	sums := room[:t.Columns]
	for i, row := range t.Rows {
		copy(sums, t.Start[i*t.StartStride:])
		k := 0
		for _, tap := range t.Taps {
			for _, a := range t.A[row+tap:][:t.Depth] {
				for j, b := range t.B[k*t.BStride:][:len(sums)] {
					sums[j] += a * b
				}
				k++
			}
		}
		for j, sum := range sums {
			if t.Residual != nil {
				sum += t.Residual[i*t.CStride+j]
			}
			t.C[i*t.CStride+j] = min(max(sum, t.Low), t.High)
		}
	}
}
