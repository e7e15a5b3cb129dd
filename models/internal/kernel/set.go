package kernel

// Set is the kernels for one kind of processor.
type Set struct {
	Name    string
	Lanes   int // in a vector; a kernel works on no fewer columns
	Vectors int // across a tile, which keeps 6 rows of them in registers
}

var plain = Set{"go", 1, MaxColumns}

// Sets lists what this processor can run: the widest first, and plain Go last.
// Tests shorten it to try the narrower ones.
var Sets = append(vectorSets(), plain)

// For returns the widest set whose vector fits in so many columns.
func For(columns int) *Set {
	for i := range Sets {
		if Sets[i].Lanes <= columns {
			return &Sets[i]
		}
	}
	return &plain
}

// Narrowest returns the fewest columns that vector kernels can work on.
func Narrowest() int { return Sets[max(0, len(Sets)-2)].Lanes }

const (
	// MaxRows is the most rows that a kernel holds in registers.
	MaxRows = 6
	// MaxColumns is the widest tile of any set.
	MaxColumns = 64
	maxLanes   = 16
)

// The places of the kernels in the assembly's table.
const (
	atWeighted = 0  // + rows − 1
	atLargest  = 6  // + rows − 1
	atBinary   = 12 // + 3·operation + which operand is one number a row
	atUnary    = 24 // + form
	atWinograd = 32 // + direction
	atCompact  = 34
	atTile     = 35 // + 12·(vectors − 1) + rows − 1
	atSum      = 41 // likewise
	atEnd      = 83
)

// nextRows cuts rows into runs of one height: the tallest, but for a last few
// that are shared out evenly, since a short tile waits on its own sums.
func nextRows(left int) (height, rows int) {
	switch {
	case left <= MaxRows:
		return left, left
	case left%MaxRows == 0 || left%MaxRows > 3:
		return MaxRows, left - left%MaxRows
	case left > 2*MaxRows:
		return MaxRows, left - left%MaxRows - MaxRows
	}
	return (left + 1) / 2, (left + 1) / 2
}
