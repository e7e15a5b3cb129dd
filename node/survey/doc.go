// Package survey stores what happened on a dive, in one bbolt file.
//
// The file embeds its site and mission, then holds an append-only log of
// records, keyed by origin and sequence number and committed in checksummed
// batches. A killed process loses only the batch that it had not committed.
// Everything else, the map included, is rebuilt from the log; the snapshot
// only shortens that replay and may be dropped at any time.
//
// One process at a time may write a file, and none may read it meanwhile.
package survey
