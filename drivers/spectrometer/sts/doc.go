// Package sts drives an Ocean Optics STS over its serial line, in Ocean Binary
// Protocol.
//
// The driver finds the device at the port's speed or at the 9600 baud that it
// wakes with, raises it to the port's, reads its serial number and its
// wavelength and nonlinearity coefficients, and then asks for raw spectra,
// controlling their exposure. Any silence starts all this again.
package sts
