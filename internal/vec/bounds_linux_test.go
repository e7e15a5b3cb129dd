package vec

import (
	"os"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// fenced returns a source of slices of ones that end where readable memory
// does, so that a kernel that strays past one faults.
func fenced(t *testing.T) func(n int) []float32 {
	size := 4 * os.Getpagesize()
	mem, err := unix.Mmap(-1, 0, 2*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(mem) })
	if err := unix.Mprotect(mem[size:], unix.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	all := unsafe.Slice((*float32)(unsafe.Pointer(&mem[0])), size/4)
	return func(n int) []float32 {
		x := all[len(all)-n:]
		copy(x, slices.Repeat([]float32{1}, n))
		return x
	}
}

func TestKernelsStayInsideTheirSlices(t *testing.T) {
	a, b, c := fenced(t), fenced(t), fenced(t)
	for n := 1; n <= 70; n++ {
		for _, k := range elementwise {
			k.fast(c(n), a(n), b(n))
		}
		if got := Dot(a(n), b(n)); got != float32(n) {
			t.Fatalf("the dot product of %d ones is %g", n, got)
		}
		for _, m := range []int{1, tileRows, tileRows + 1} {
			got := c(m * n)
			Gemm(m, n, 3, a(m*3), 3, b(3*n), n, got, n)
			if slices.Min(got) != 4 || slices.Max(got) != 4 {
				t.Fatalf("%d×%d: got %v, want fours", m, n, got)
			}
		}
	}
}
