// Package report writes a map's output folder: rasters for a GIS, tables, a
// summary for programs and one self-contained page for people.
//
// The map comes from survey files ([FromSurveys]) or from tables of samples
// ([FromTables]). The same inputs always give the same bytes.
package report
