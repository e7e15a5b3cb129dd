// Package link is the protocol by which up to eight vehicles and tablets share
// a survey over a thin, lossy medium. docs/link.md gives it byte for byte.
//
// A [Link] has no clock, port or goroutine: bytes and the time go in, and frames
// and events come out. It keeps nothing across a restart but what its caller
// hands back from the survey file.
//
// Members exchange state, not messages. Each holds a set of entries (its cells,
// its route, its alarms), learns from acknowledgements which of them each peer
// has, and fills every frame with those that would tell its peers most. Only
// the latest version of an entry is ever sent, so loss costs time and nothing else.
//
// Only orders and their replies are authenticated, and nothing is secret.
package link
