// Package survey stores what happened on a dive, in one bbolt file.
//
// The file embeds its site and mission, then holds an append-only log of
// records, keyed by origin and sequence number and committed in checksummed
// batches. A killed process loses only the records that it had not committed.
// Everything else, the map included, is rebuilt from the log; the snapshot
// only shortens that replay and may be dropped at any time.
//
// bbolt trusts its pages, so a file is checked before bbolt reads it. One that
// fails is never written to, and [Salvage] finds its batches by their checksums.
//
// One process at a time may write a file, and none may read it meanwhile.
package survey
