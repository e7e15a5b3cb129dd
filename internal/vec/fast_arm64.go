//go:build !purego

package vec

// Every arm64 processor that Go runs on has NEON.
const fast = true
