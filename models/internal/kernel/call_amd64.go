//go:build !purego

package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

func vectorSets() (sets []Set) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	if cpu.X86.HasAVX512F {
		sets = append(sets, Set{"avx512", 16, 4})
	}
	return append(sets, Set{"avx2", 8, 2})
}

func (s *Set) call(kernel int, args unsafe.Pointer) {
	if s.Lanes == 16 {
		callAVX512(kernel, args)
	} else {
		callAVX2(kernel, args)
	}
}

//go:noescape
func callAVX512(kernel int, args unsafe.Pointer)

//go:noescape
func callAVX2(kernel int, args unsafe.Pointer)
