// Package ramses drives a TriOS RAMSES G2 radiometer over Modbus RTU, and reads
// its maker's calibration files.
//
// The device chooses its own exposure and reports the one that it used. The
// driver triggers a measurement, polls until it is done and reads it out. Modbus
// answers do not name their request, so after any silence it begins again from
// the serial number: half of one spectrum is never joined to half of another.
package ramses
