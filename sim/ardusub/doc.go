// Package ardusub simulates a vehicle running ArduSub 4.5, or ArduRover on a
// boat, as a companion computer sees it: MAVLink bytes in, MAVLink bytes out. It
// has no clock or goroutine and nothing random, so the same calls give the same
// bytes.
//
// It keeps the habits of the real firmware that can hurt a survey. A repeated
// target stalls the vehicle. A position target in ALT_HOLD is a depth command.
// The fence drops targets and stops nothing. Absolute altitude carries a GPS
// error. The rangefinder reports beyond its reach. With no position a sub runs
// away in GUIDED while reporting that it is still, and refuses to SURFACE. A
// command for another component is obeyed. Unless its parameters say otherwise,
// nothing happens when the companion dies. The boat follows ArduRover's source,
// and was never compared with it running.
//
// It is kinder than the sea in its motion: no noise, waves or buoyancy, legs
// exactly straight in the UTM zone of the start, and no coasting when a leg is
// abandoned, where the real one carries on for about 0.8 m. Its one speed serves
// every direction; the firmware's defaults give nearer 0.85 m/s level and
// 1.2 m/s vertically. It has no missions or terrain frames, and in a pilot's mode
// it goes only where the current takes it.
package ardusub
