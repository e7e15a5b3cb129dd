// Package version says which build this is.
package version

import "runtime/debug"

// String is the release's tag, or between releases the commit's time and hash,
// as the Go tool stamped it.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
