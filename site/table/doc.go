// Package table reads spectral libraries and samples from CSV files as people
// and spreadsheets save them.
//
// A file gives the same result as its tidy equivalent, or one line of error
// that names the file, the line and the cause. Text is UTF-8, or UTF-16 with a
// byte-order mark. Nothing is dropped but empty rows, the lines above the header
// and the columns that the caller did not ask for. Reflectance is returned as
// written: whether it is a fraction or a percentage is for the caller to check.
package table
