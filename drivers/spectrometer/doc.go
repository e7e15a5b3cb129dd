// Package spectrometer turns the bytes of a spectrometer into the reflectance
// of the seabed. It has no clock, goroutine or port: package attach has those.
//
// A [Sensor] joins a driver (the line format here, or package sts or ramses) to
// a calibration (package radiometry) and gates what they give. A [Recording]
// takes the references of a calibration.
//
// The line format is that of Hamamatsu C12880MA boards and most home-built
// loggers: decimal numbers with a comma after each, then a newline. The last
// comma is optional; carriage returns, spaces around a number and blank lines
// are tolerated. It has no checksum, so bytes lost in the middle of a line can
// leave one that still parses, and only the number of values is checked.
//
// No driver has met a real device.
package spectrometer
