// Package sitl starts real ArduSub firmware, built for its own simulator, for a
// test. ARDUSUB_SITL names the binary. Without it the test skips, whatever
// REEFNODE_NO_SKIP says, since no package provides one.
//
// The firmware listens on every interface. So the test is run again in a Linux
// network namespace that has only loopback, and the firmware is started there.
package sitl
