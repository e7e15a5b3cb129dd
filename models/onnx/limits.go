package onnx

import (
	"fmt"
	"math"
)

// These keep a corrupt size from overflowing, or from exhausting memory or time.
const (
	maxRank     = 12
	maxElements = 1 << 28                   // in a constant
	maxWidth    = 1 << 24                   // in one row of a value
	maxWork     = min(1<<38, math.MaxInt)   // multiplications for a row
	maxInteger  = min(1<<60, math.MaxInt/2) // of a size as the graph sees it, so that two may be added
	maxSteps    = 1 << 14
	maxMessages = 1 << 20 // in a file
	// A model may take this many elements of memory, and weightsFactor for each
	// one that its file holds, up to maxMemory.
	allowance     = 1 << 26
	weightsFactor = 8
	maxMemory     = 1 << 30
)

// refusal is why a model cannot be loaded. The compiler panics with one, and
// attempt recovers it, which spares every small step an error to pass up.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

func require(ok bool, format string, args ...any) {
	if !ok {
		refuse(format, args...)
	}
}

func attempt(do func()) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case refusal:
			err = p.error
		default:
			panic(p)
		}
	}()
	do()
	return nil
}

// within says where a refusal arose.
func within(do func(), format string, args ...any) {
	if err := attempt(do); err != nil {
		refuse("%s: %w", fmt.Sprintf(format, args...), err)
	}
}

// bounded multiplies sizes, and refuses a product past a limit.
func bounded(limit int, sizes ...int) int {
	n, bound := 1, 1
	for _, size := range sizes {
		require(size >= 0 && size <= limit/bound, "shape %v must hold between 0 and %d elements", sizes, limit)
		n, bound = n*size, bound*max(size, 1)
	}
	return n
}

// spend accounts for memory before it is taken.
func (c *compiler) spend(elements int) {
	c.spent += elements
	require(c.spent <= maxMemory, "the model needs more than %d GB of memory", 4*maxMemory>>30)
	require(c.spent <= c.allowance, "the model needs far more memory than its weights account for")
}
