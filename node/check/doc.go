// Package check finds on deck what would spoil a dive. Each item passes or
// fails, and a failure says what to do about it.
//
// It only asks and listens. It sends the autopilot no heartbeat, whose end could
// trip a failsafe, sets no parameter or rate, and opens a survey only to read.
package check
