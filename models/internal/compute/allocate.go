package compute

// Line is the number of elements in a cache line.
const Line = 16

// WholeLines rounds a number of elements up to fill its last cache line.
func WholeLines(n int) int { return ceilDiv(n, Line) * Line }

// Allocate returns zeros for weights or working memory. Go starts a whole
// number of cache lines on a line.
func Allocate(n int) []float32 { return allocate[float32](n) }

func allocate[T float32 | int32](n int) []T {
	data := make([]T, n, WholeLines(n))
	adviseHuge(data)
	return data
}
