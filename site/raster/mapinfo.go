package raster

import (
	"cmp"
	"errors"
	"math"
	"regexp"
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
		f.setSystem(codeOfWKT(wkt))
		if strings.HasPrefix(wkt, `projcs["unnamed"`) {
			f.EPSG = 0 // GDAL gives it no code; the projection serves all the same
		}
	case fields[0] == "utm" && len(fields) >= 10:
		zone, _ := strconv.Atoi(fields[7])
		f.setSystem(datumNamed(fields[9]).utm(zone, fields[8] == "south"))
	case fields[0] == "geographic lat/lon" && len(fields) >= 8:
		f.setSystem(datumNamed(fields[7]).geographic)
	case fields[0] != "arbitrary":
		f.setSystem(0)
	}
	return nil
}

// datum holds the EPSG code of a geographic system and those of its UTM zone 0.
type datum struct {
	names                    *regexp.Regexp
	geographic, north, south int
}

var datums = []datum{
	{regexp.MustCompile(`^(wgs|worldgeodeticsystem)(19)?84$`), 4326, 32600, 32700},
	{regexp.MustCompile(`^(gda|geocentricdatumofaustralia)(19)?94$`), 4283, 0, 28300},
	{regexp.MustCompile(`^(gda|geocentricdatumofaustralia)2020$`), 7844, 0, 7800},
	{regexp.MustCompile(`^(nad|northamerican?(datum)?)(19)?83$`), 4269, 26900, 0},
	{regexp.MustCompile(`^(etrs|europeanterrestrialreferencesystem)(19)?89$`), 4258, 25800, 0},
}

var datumDecoration = regexp.MustCompile(`^d_|[^a-z0-9]`)

// datumNamed looks up a lower-case name; an unknown datum has every code 0.
func datumNamed(name string) datum {
	for _, d := range datums {
		if d.names.MatchString(datumDecoration.ReplaceAllString(name, "")) {
			return d
		}
	}
	return datum{}
}

// utm returns a zone's code, or 0.
func (d datum) utm(zone int, south bool) int {
	code := d.north + zone
	if south {
		code = d.south + zone
	}
	if zone < 1 || zone > 60 || !geo.IsUTM(code) {
		return 0
	}
	return code
}

var (
	wktDatum  = regexp.MustCompile(`datum\[\s*"([^"]*)"`)
	wktNumber = regexp.MustCompile(`(parameter|unit|primem)\[\s*"([^"]*)"\s*,\s*([-+.\de]+)`)
)

// codeOfWKT recognises, in lower-case WKT 1, the systems that geo.ByEPSG knows.
// It goes by the parameters, since names are free text. It returns 0 otherwise.
func codeOfWKT(wkt string) int {
	name := wktDatum.FindStringSubmatch(wkt)
	if name == nil {
		return 0
	}
	d := datumNamed(name[1])
	v := map[string]float64{}
	for _, m := range wktNumber.FindAllStringSubmatch(wkt, -1) {
		key := m[1] // of several units, the last is that of the coordinates
		if key == "parameter" {
			key = m[2]
		}
		v[key], _ = strconv.ParseFloat(m[3], 64)
	}
	zone, northing := (v["central_meridian"]+183)/6, v["false_northing"]
	switch {
	case v["primem"] != 0:
	case strings.HasPrefix(wkt, "geogcs") && math.Abs(v["unit"]-math.Pi/180) < 1e-9:
		return d.geographic
	case v["unit"] != 1 || v["latitude_of_origin"] != 0:
	case strings.Contains(wkt, `"transverse_mercator"`) && v["scale_factor"] == 0.9996 && v["false_easting"] == 500e3 &&
		zone == math.Trunc(zone) && (northing == 0 || northing == 10000e3):
		return d.utm(int(zone), northing != 0)
	case (strings.Contains(wkt, `"mercator_auxiliary_sphere"`) || strings.Contains(wkt, "pseudo-mercator")) && d.geographic == 4326 &&
		v["central_meridian"] == 0 && v["standard_parallel_1"] == 0 && v["false_easting"] == 0 && northing == 0:
		return 3857
	}
	return 0
}
