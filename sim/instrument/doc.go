// Package instrument simulates spectrometers that send counts: a line-format
// board, an Ocean STS and a TriOS RAMSES G2, each in its own protocol.
//
// They have a dark level, noise, saturation, the time that exposure and transfer
// take, a stale spectrum after a change of exposure, hangs and power cuts. All
// their figures are invented, and their protocols follow public drivers, not a
// device. The water differs on purpose from the model that corrects for it.
//
// An instrument has no clock or port, and a seed reproduces it.
package instrument
