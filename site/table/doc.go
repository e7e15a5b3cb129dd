// Package table reads spectral libraries, samples, soundings and tracks from
// text tables and .xlsx workbooks, as people, spreadsheets and spectrometers save
// them.
//
// A file gives the same result as its tidy equivalent, or one line of error
// that names the file, the line and the cause. Text is UTF-8, or UTF-16 with a
// byte-order mark. Nothing is dropped but empty rows, the lines above the header
// and the columns that the caller did not ask for; samples with no label or no
// place on the track are listed as skipped.
package table
