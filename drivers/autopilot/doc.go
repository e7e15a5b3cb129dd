// Package autopilot speaks to ArduSub as a companion computer. It is a pure
// protocol: bytes and the time go in, reports and bytes come out. A Driver has
// no clock, goroutine or socket, and is not safe for concurrent use.
//
// It listens to one autopilot and ignores every other sender. It never arms,
// and sends a target or a mode only while the last heartbeat was an ArduSub's,
// because the same numbers mean other things to other vehicles.
//
// The driver repeats only its heartbeat and its requests for telemetry. The
// rest is the caller's judgement:
//
//   - Every repeat of a Goto makes the vehicle start the leg again from rest.
//   - Nothing announces arrival; it must be computed from positions.
//   - Only a Heartbeat shows that a mode was entered, or left.
//   - Position.Valid turns false about 8 s after the fix is lost. A vehicle left
//     in GUIDED then runs away, and SURFACE is refused: AltHold with HoldDepth
//     is the way up.
//
// Goto, SetMode, HoldDepth and the telemetry requests were checked against
// ArduSub 4.5.3 in its own simulator; none has met a real vehicle.
package autopilot
