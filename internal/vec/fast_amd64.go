//go:build !purego

package vec

import "golang.org/x/sys/cpu"

const fastName = "avx2"

var fast = cpu.X86.HasAVX2 && cpu.X86.HasFMA
