// Package prepare turns a scientist's rasters, boundary and spectral library
// into a site file.
//
// Every input is read and checked before anything is written. Where a mistake
// could put a vehicle aground, as with the sign of a depth raster, it stops and
// asks for a flag rather than guess.
package prepare
