// Package spectrometer reads spectra from a stream of bytes. It has no clock,
// goroutine or port.
//
// The line format is that of Hamamatsu C12880MA boards and most home-built
// loggers: decimal numbers with a comma after each, then a newline. The last
// comma is optional; carriage returns, spaces around a number and blank lines
// are tolerated.
//
// The format has no checksum, so bytes lost in the middle of a line can leave
// one that still parses: the caller should check the number of values. They
// come as sent, uncalibrated. The parser has met only this package's own
// writer, not a device.
package spectrometer
