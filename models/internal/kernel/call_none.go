//go:build !(amd64 || arm64) || purego

package kernel

import "unsafe"

func vectorSets() []Set { return nil }

func (*Set) call(int, unsafe.Pointer) { panic("kernel: no assembly for this processor") }
