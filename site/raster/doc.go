// Package raster reads georeferenced images onto a metric grid and writes
// GeoTIFF.
//
// GeoTIFF and ENVI in the systems that geo.ByEPSG knows need nothing installed.
// GDAL's programs supply the pixels of any other format and the coordinates of
// any other system; the resampling is always done here, on the file's own
// pixels, so its guarantees hold for every file.
//
// A Landsat or Sentinel-2 download opens as one raster of reflectance with its
// clouds masked, and a CORAL file as a swath whose pixels have their own positions.
//
// Values are float32 with scale and offset applied, and NaN for no data. Only
// the window under the grid is read, 32 MB of values at a time. Results do not
// depend on the number of cores. Every error is one line naming the file.
//
// Open finds a truncated GeoTIFF or ENVI file, but damage inside a compressed
// block shows only when that block is read.
package raster
