//go:build (amd64 || arm64) && !purego

package vec

// The assembly trusts its arguments: the exported functions check them.
// Strides count elements, and n, k and depth are at least 1.

//go:noescape
func dotFast(x, y []float32) float32

//go:noescape
func axpyFast(a float32, x, y []float32)

//go:noescape
func affineFast(dst, x []float32, a, b float32)

//go:noescape
func mulAddFast(dst, x, y []float32)

//go:noescape
func sqrtFast(dst, x []float32)

// expFast takes a multiple of expLanes elements, and expTable.
//
//go:noescape
func expFast(dst, x []float32, table *float32)

// packFast copies depth rows of tileCols elements from B.
//
//go:noescape
func packFast(dst *panelRow, depth int, b *float32, ldb int)

// tileFast does C += A·B for one tileRows×tileCols tile of C.
//
//go:noescape
func tileFast(depth int, a *float32, lda int, b *panelRow, c *float32, ldc int)

// rowFast does c += a·B for one row of n elements, reading B where it lies.
//
//go:noescape
func rowFast(n, k int, a, b *float32, ldb int, c *float32)

// bellFast is BellProducts for at least one row, given bellTable.
//
//go:noescape
func bellFast(dst []float64, a *float32, inner, outer int, b *float32, ldb int, table *float32)
