package kernel

import "unsafe"

// Operation is one of the four of arithmetic.
type Operation int

// The operations, as the assembly numbers them.
const (
	Add Operation = iota
	Subtract
	Multiply
	Divide
)

// Binary does Dst = X op Y on rows. Dst may be X or Y.
type Binary struct {
	Operation                   Operation
	Dst, X, Y                   []float32
	Rows, Columns               int
	DstStride, XStride, YStride int
	// XStep and YStep are 1, or for one of them 0: it has one number a row.
	XStep, YStep int

	last int // for the assembly: the byte at which a row's last vector starts
}

// Rows does dst = x op y for each stretch of x that is as long as y.
func (op Operation) Rows(dst, x, y []float32) {
	n := len(y)
	b := Binary{Operation: op, Dst: dst, X: x, Y: y, Rows: len(x) / n, Columns: n, DstStride: n, XStride: n, XStep: 1, YStep: 1}
	b.Run()
}

// Run computes the rows.
func (b *Binary) Run() {
	i, j := b.Rows-1, b.Columns-1
	_, _, _ = b.Dst[i*b.DstStride+j], b.X[i*b.XStride+j*b.XStep], b.Y[i*b.YStride+j*b.YStep]
	if s := For(b.Columns); s.Lanes > 1 && b.XStep+b.YStep > 0 {
		b.last = 4 * (b.Columns - s.Lanes)
		s.call(atBinary+3*int(b.Operation)+(1-b.XStep)+2*(1-b.YStep), unsafe.Pointer(b))
		return
	}
	for i := range b.Rows {
		dst, xs, ys := b.Dst[i*b.DstStride:][:b.Columns], b.X[i*b.XStride:], b.Y[i*b.YStride:]
		for j := range dst {
			switch x, y := xs[j*b.XStep], ys[j*b.YStep]; b.Operation {
			case Add:
				dst[j] = x + y
			case Subtract:
				dst[j] = x - y
			case Multiply:
				dst[j] = x * y
			case Divide:
				dst[j] = x / y
			}
		}
	}
}
