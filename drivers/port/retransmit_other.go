//go:build !linux

package port

import "syscall"

// limitRetransmission leaves the system's own limit in force.
func limitRetransmission(_, _ string, _ syscall.RawConn) error { return nil }
