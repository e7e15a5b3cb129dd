package vec

const (
	// tileFast keeps a tile of C in registers: 12 of AVX2's 16, 24 of NEON's 32.
	tileRows, tileCols = 6, 16
	// A panel of B, 16 KB, stays in the first-level cache while a block of A,
	// 288 KB, streams past it from the second.
	panelDepth = 256
	blockRows  = 48 * tileRows
)

// panel is a strip of B copied together, so that B's stride cannot crowd it
// into a few cache sets, and padded to the width of a tile.
type panel []panelRow

type panelRow = [tileCols]float32

// Gemm does C += A·B on row-major matrices: A is m×k, B is k×n, C is m×n, and
// lda, ldb and ldc are the distances between their rows. C may share no element
// with A or B.
//
// Every element is the one chain c ← c + a[p]·b[p] for p = 0 … k−1, whichever
// kernel runs it, so splitting a product along m, n or k changes no bit.
func Gemm(m, n, k int, a []float32, lda int, b []float32, ldb int, c []float32, ldc int) {
	if m < 0 || n < 0 || k < 0 {
		panic("vec: negative matrix size")
	}
	if m == 0 || n == 0 || k == 0 {
		return
	}
	mustHold(a, m, k, lda)
	mustHold(b, k, n, ldb)
	mustHold(c, m, n, ldc)
	if !fast {
		gemmPlain(m, n, k, a, lda, b, ldb, c, ldc)
		return
	}
	tiled := m - m%tileRows
	// Go zeroes a panel on each call, and a full one costs as much as a small product.
	var strip panel
	switch {
	case tiled == 0:
	case k <= panelDepth/4:
		strip = make(panel, panelDepth/4)
	default:
		strip = make(panel, panelDepth)
	}
	for i := 0; i < tiled; i += blockRows {
		strip.multiply(min(blockRows, tiled-i), n, k, a[i*lda:], lda, b, ldb, c[i*ldc:], ldc)
	}
	for i := tiled; i < m; i++ {
		rowFast(n, k, &a[i*lda], &b[0], ldb, &c[i*ldc])
	}
}

// mustHold divides where (rows−1)·stride + cols ≤ len(x) could overflow.
func mustHold(x []float32, rows, cols, stride int) {
	if stride < cols || len(x) < cols || rows > 1 && (len(x)-cols)/stride < rows-1 {
		panic("vec: matrix does not fit its slice")
	}
}

// multiply is Gemm for a whole number of tile rows.
func (s panel) multiply(m, n, k int, a []float32, lda int, b []float32, ldb int, c []float32, ldc int) {
	for p := 0; p < k; p += panelDepth {
		depth := min(panelDepth, k-p)
		for j := 0; j < n; j += tileCols {
			cols := min(tileCols, n-j)
			s.fill(depth, cols, b[p*ldb+j:], ldb)
			for i := 0; i < m; i += tileRows {
				if cols == tileCols {
					tileFast(depth, &a[i*lda+p], lda, &s[0], &c[i*ldc+j], ldc)
				} else {
					narrowTile(depth, cols, &a[i*lda+p], lda, &s[0], c[i*ldc+j:], ldc)
				}
			}
		}
	}
}

// fill leaves stale numbers beyond cols: narrowTile drops what they give.
func (s panel) fill(depth, cols int, b []float32, ldb int) {
	if cols == tileCols {
		packFast(&s[0], depth, &b[0], ldb)
		return
	}
	for p := range depth {
		copy(s[p][:], b[p*ldb:][:cols])
	}
}

// narrowTile works on a copy, since the kernel writes a tile's full width.
func narrowTile(depth, cols int, a *float32, lda int, strip *panelRow, c []float32, ldc int) {
	var tile [tileRows][tileCols]float32
	for i := range tile {
		copy(tile[i][:], c[i*ldc:][:cols])
	}
	tileFast(depth, a, lda, strip, &tile[0][0], tileCols)
	for i := range tile {
		copy(c[i*ldc:][:cols], tile[i][:])
	}
}
