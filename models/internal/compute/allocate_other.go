//go:build !linux

package compute

func adviseHuge[T float32 | int32]([]T) {}
