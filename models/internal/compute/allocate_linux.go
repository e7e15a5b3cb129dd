package compute

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHuge asks for huge pages, which spare a walk through large weights most
// of its misses in the address cache. A refusal only costs that speed.
func adviseHuge[T float32 | int32](data []T) {
	const huge = 2 << 20
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), 4*len(data))
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(data))) % huge)
	if n := (len(bytes) - skip) / huge * huge; n > 0 {
		_ = unix.Madvise(bytes[skip:skip+n], unix.MADV_HUGEPAGE)
	}
}
