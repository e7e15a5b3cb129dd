// Package device holds what the spectrometers' drivers share: their interface,
// the book-keeping of a serial conversation, and exposure control.
//
// A driver has no clock, port or goroutine. Its caller hands it bytes and the
// time, and sends what it puts out.
package device
