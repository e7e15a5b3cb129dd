// Package autopilot speaks to ArduSub, or to ArduRover on a boat, as a companion
// computer. It is a pure protocol: bytes and the time go in, reports and bytes
// come out. A Driver has no goroutine or socket, reads a clock only to date
// signatures, and is not safe for concurrent use.
//
// It listens to one autopilot, and to anyone's orders. It never arms, and
// commands only while the last heartbeat was of a Kind that it knows, because
// the same numbers mean other things to other vehicles.
//
// The driver repeats only its heartbeat and its requests for telemetry. The
// rest is the caller's judgement:
//
//   - Every repeat of a Goto makes the vehicle start the leg again from rest.
//   - Nothing announces arrival; it must be computed from positions.
//   - Only a Heartbeat shows that a mode was entered, or left.
//   - Position.Coasting is the first sign of a lost position. Once Valid turns
//     false, a sub left in GUIDED runs away, and SURFACE is refused: AltHold with
//     HoldDepth is the way up.
//
// The tests of sim/ardusub hold it to ArduSub 4.5.3 in that firmware's own
// simulator. It has met no real vehicle, and no running ArduRover.
package autopilot
