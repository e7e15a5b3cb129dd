// Package sim replays rasters under a simulated ArduSub.
//
// [Run] flies a whole survey in one goroutine. The node under test is the real
// one, and hears of the world only through MAVLink and spectrometer bytes; its
// slow jobs return after a fixed simulated delay. So one seed gives one result,
// on one build and kind of processor, whatever the number of cores. [HIL] plays
// the same world over real ports, for a separate process to fly.
//
// The truth reaches only the simulated spectrometer and the scorer.
package sim
