//go:build !purego

package vec

import "testing"

func TestBellProductsWithoutAVX512(t *testing.T) {
	defer func(was bool) { wide = was }(wide)
	wide = false
	TestBellProductsMatchTheirEquation(t)
}
