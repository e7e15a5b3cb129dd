package raster

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"reefnode/site/geo"
)

// readMapInfo sets the transform and coordinate system from an ENVI header:
//
//	map info = {name, column, row, x, y, dx, dy, [zone, North|South,] datum, key=value...}
//
// where column and row count from 1 at the image's outer corner.
func (f *File) readMapInfo(h enviHeader) error {
	var fields []string
	options := map[string]string{}
	for _, item := range h.list("map info") {
		if key, value, ok := strings.Cut(strings.ToLower(item), "="); ok {
			options[strings.TrimSpace(key)] = strings.TrimSpace(value)
		} else {
			fields = append(fields, strings.ToLower(item))
		}
	}
	if fields == nil {
		return nil
	}
	if len(fields) < 7 {
		return errors.New("its header's map info has fewer than 7 fields")
	}
	var column, row, x, y, dx, dy, rotation float64
	err := parseInto(&rotation, "rotation", options["rotation"])
	for i, v := range []*float64{&column, &row, &x, &y, &dx, &dy} {
		err = cmp.Or(err, parseInto(v, "map info field", cmp.Or(fields[i+1], " ")))
	}
	if err != nil {
		return err
	}
	// This is GDAL's reading, so that a file lies where a GIS shows it: the image
	// turns about its corner, and 180 degrees means south-up.
	sin, cos := math.Sincos(rotation * math.Pi / 180)
	f.Transform, f.Georeferenced = [6]float64{x - (column-1)*dx, cos * dx, sin * dx, y + (row-1)*dy, sin * dy, -cos * dy}, true
	if math.Abs(rotation) == 180 {
		f.Transform[1], f.Transform[2], f.Transform[4] = dx, 0, 0
	}

	switch wkt := strings.ToLower(h["coordinate system string"]); {
	case !strings.HasPrefix(cmp.Or(options["units"], "meter"), "meter") && options["units"] != "degrees":
		f.setSystem(0)
	case wkt != "":
		f.setSystem(geo.CodeOfWKT(wkt))
		if strings.HasPrefix(wkt, `projcs["unnamed"`) {
			f.EPSG = 0 // GDAL gives it no code; the projection serves all the same
		}
	case fields[0] == "utm" && len(fields) >= 10:
		zone, _ := strconv.Atoi(fields[7])
		f.setSystem(geo.DatumNamed(fields[9]).UTM(zone, fields[8] == "south"))
	case fields[0] == "geographic lat/lon" && len(fields) >= 8:
		f.setSystem(geo.DatumNamed(fields[7]).Geographic)
	case fields[0] != "arbitrary":
		f.setSystem(0)
	}
	return nil
}
