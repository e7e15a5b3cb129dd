//go:build !purego

package kernel

import "unsafe"

func vectorSets() []Set { return []Set{{"neon", 4, 4}} }

func (*Set) call(kernel int, args unsafe.Pointer) { callNEON(kernel, args) }

//go:noescape
func callNEON(kernel int, args unsafe.Pointer)
