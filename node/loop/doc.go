// Package loop is the survey and safety state machine: timestamped events in,
// commands out. It has no clock, socket, disk or goroutine, so the simulator and
// the vehicle run the very same code, and the same events give the same commands.
//
// Each step takes in an event, checks the node's authority (authority.go), goes
// down the table of hazards (hazards.go), and then steers (steer.go) or recovers
// the vehicle (recover.go). Orders (order.go) work within all of these.
//
// It never arms. Every leg passes one check against the chart, whoever planned
// it, and is safe to finish if the node dies on the way. All that it must
// remember across a restart is a [Memory], which is a fold over the records
// that it emits.
package loop
