// Package library reads a spectral library in any of its forms: a table of
// labelled mixtures or of pure spectra, an ENVI spectral library, or a raster of
// spectra with one of cover.
package library
