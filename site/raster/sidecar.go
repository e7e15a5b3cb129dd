package raster

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"strings"
)

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// applySidecars honours the files that a GIS leaves beside a raster. Notes on
// bands are read here, as GDAL writes them beside most ENVI files; anything that
// places or masks the image is left to GDAL.
func (f *File) applySidecars(b *blocks) error {
	if firstFile(f.dataPath, ".msk") != "" {
		return needsGDAL("a .msk mask file")
	}
	if !f.Georeferenced && firstFile(stem(f.dataPath), ".tfw", ".tifw", ".tiffw", ".wld", ".tab") != "" {
		return needsGDAL("a world file")
	}
	path := firstFile(f.dataPath, ".aux.xml")
	if path == "" {
		return nil
	}
	text, err := readText(path)
	if err != nil {
		return err
	}
	var aux struct {
		SRS, GeoTransform string
		Bands             []bandNotes `xml:"PAMRasterBand"`
	}
	if err := xml.Unmarshal(text, &aux); err != nil {
		return fmt.Errorf("its sidecar %s is damaged: %w", filepath.Base(path), err)
	}
	if aux.SRS != "" || aux.GeoTransform != "" || strings.Contains(string(text), "GeodataXform") || strings.Contains(string(text), "NODATA_VALUES") {
		return needsGDAL("georeferencing or a mask in an .aux.xml file")
	}
	for _, notes := range aux.Bands {
		if i := notes.Number - 1; i >= 0 && i < len(f.Bands) {
			f.setLegend(notes)
			if err := notes.apply(&f.Bands[i], &b.scalings[i]); err != nil {
				return err
			}
		}
	}
	return nil
}
