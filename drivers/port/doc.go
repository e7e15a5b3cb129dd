// Package port carries bytes between a driver and its device, over one of:
//
//	serial:DEVICE:BAUD    a serial port, 8N1
//	tcp:HOST:PORT         connects, and keeps trying
//	tcp-listen:HOST:PORT  serves the newest connection
//	udp:HOST:PORT         sends there, and hears the replies
//	udp-listen:HOST:PORT  answers whoever sent last, so the peer must speak first
//	udp-broadcast:ADDRESS:PORT
//	                      sends to a network's broadcast address, and hears all
//	                      who do, itself included
//	pty:PATH              a new pseudo-terminal, for another process to open as
//	                      serial:PATH:115200 (not on Windows)
//
// Once open, a Port heals by itself: a lost connection is logged once and tried
// again until Close. Its methods are safe for concurrent use.
//
// Late data is worse than none, since an old waypoint would be flown and an old
// spectrum given the wrong position. So Send drops what cannot leave soon, on
// the connection that was up at the time, and a serial port discards the
// backlog that it finds on opening. Delivery is never promised, and bytes that
// the operating system has taken cannot be called back.
//
// Listeners trust every peer that can reach them.
package port
