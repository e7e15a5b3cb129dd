// Package nmea is NMEA 0183 as a pure protocol: a [Receiver] reads a diver's
// position and heading, and a [Course] writes guidance for navigation apps.
//
// The fields are parsed by go-nmea. This package finds the sentences in a byte
// stream, and decides which of them tell where the diver is now.
package nmea
