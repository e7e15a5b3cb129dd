// Package faults flies the real node through a schedule of faults that a seed
// draws, and checks five rules after every step.
//
// A trial (trial.go) stands between the simulated world and the node, where it
// spoils the wire, the disk, the clocks and the sensors, and kills the process.
// The checks share no logic with the loop. They go by a witness to the bytes on
// the wire (witness.go), and by the records: legs.go, authority.go, recovery.go
// and archive.go.
//
// One seed gives one run, alone ([Run]) or among many ([Campaign]).
package faults
