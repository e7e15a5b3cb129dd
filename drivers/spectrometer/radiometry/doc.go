// Package radiometry turns a spectrometer's counts into the reflectance of the
// seabed, and keeps the references that this needs in a calibration file.
//
// Counts become a signal, linear in the light and independent of the exposure.
// That is resampled to the library's bands, divided by what a white seabed just
// under the sensor would give, and corrected for the water in between. The light
// is taken to be daylight: a lamp on the vehicle follows other laws.
package radiometry
