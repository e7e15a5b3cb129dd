// Package mavlink turns bytes into MAVLink messages and back, for the few
// messages that the node and the simulated vehicle exchange. It has no clock,
// goroutine or socket.
//
// A Decoder takes chunks cut anywhere, in MAVLink 1 or 2, and hands over each
// frame whose checksum holds as soon as its last byte arrives, whatever came
// before it. An Encoder writes MAVLink 2.
//
// The checksum of a message outside the dialect cannot be tested, so its length
// is not trusted either: a whole frame carried in its payload is decoded as if
// it had been sent directly. On a signed link such a frame must be signed
// like any other.
package mavlink
