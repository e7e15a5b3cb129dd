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

// The places of the kernels in the assembly's table, in the order that it defines them.
const (
	atWeighted = 0                    // + rows − 1
	atLargest  = atWeighted + MaxRows // + rows − 1
	atBinary   = atLargest + MaxRows  // + 3·operation + which operand is one number a row
	atUnary    = atBinary + 12        // + form
	atSpread   = atUnary + 8
	atCollect  = atSpread + 1 // + outputs − 2
	atFilters  = atCollect + 3
	atCompact  = atFilters + 1
	atTile     = atCompact + 1    // + 12·(vectors − 1) + rows − 1
	atSum      = atTile + MaxRows // likewise
	atEnd      = atTile + 48
)

// nextRows cuts rows into the fewest tiles, as evenly as it can, since a short
// tile waits on its own sums. It returns the run of the tallest.
func nextRows(left int) (height, rows int) {
	tiles, height := (left+MaxRows-1)/MaxRows, MaxRows
	for (height-1)*tiles >= left {
		height--
	}
	return height, height * (left - (height-1)*tiles)
}
