//go:build !purego

package vec

import "golang.org/x/sys/cpu"

var fast = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// wide makes bellFast hand over to bellWide.
var wide = cpu.X86.HasAVX512F

//go:noescape
func bellWide(dst []float64, a *float32, inner, outer int, b *float32, ldb int, table *float32) //nolint:unused // called from assembly
