package geo

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Datum holds the EPSG code of a geographic system and those of its UTM zone 0.
type Datum struct {
	names                    *regexp.Regexp
	Geographic, north, south int
}

var datums = []Datum{
	{regexp.MustCompile(`^(wgs|worldgeodeticsystem)(19)?84$`), 4326, 32600, 32700},
	{regexp.MustCompile(`^(gda|geocentricdatumofaustralia)(19)?94$`), 4283, 0, 28300},
	{regexp.MustCompile(`^(gda|geocentricdatumofaustralia)2020$`), 7844, 0, 7800},
	{regexp.MustCompile(`^(nad|northamerican?(datum)?)(19)?83$`), 4269, 26900, 0},
	{regexp.MustCompile(`^(etrs|europeanterrestrialreferencesystem)(19)?89$`), 4258, 25800, 0},
}

var datumDecoration = regexp.MustCompile(`^d_|[^a-z0-9]`)

// DatumNamed looks up a lower-case name; an unknown datum has every code 0.
func DatumNamed(name string) Datum {
	for _, d := range datums {
		if d.names.MatchString(datumDecoration.ReplaceAllString(name, "")) {
			return d
		}
	}
	return Datum{}
}

// UTM returns a zone's code, or 0.
func (d Datum) UTM(zone int, south bool) int {
	code := d.north + zone
	if south {
		code = d.south + zone
	}
	if zone < 1 || zone > 60 || !IsUTM(code) {
		return 0
	}
	return code
}

var (
	wktDatum  = regexp.MustCompile(`datum\[\s*"([^"]*)"`)
	wktNumber = regexp.MustCompile(`(parameter|unit|primem)\[\s*"([^"]*)"\s*,\s*([-+.\de]+)`)
)

// CodeOfWKT recognises, in lower-case WKT 1, the systems that ByEPSG knows.
// It goes by the parameters, since names are free text. It returns 0 otherwise.
func CodeOfWKT(wkt string) int {
	name := wktDatum.FindStringSubmatch(wkt)
	if name == nil {
		return 0
	}
	d := DatumNamed(name[1])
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
		return d.Geographic
	case v["unit"] != 1 || v["latitude_of_origin"] != 0:
	case strings.Contains(wkt, `"transverse_mercator"`) && v["scale_factor"] == 0.9996 && v["false_easting"] == 500e3 &&
		zone == math.Trunc(zone) && (northing == 0 || northing == 10000e3):
		return d.UTM(int(zone), northing != 0)
	case (strings.Contains(wkt, `"mercator_auxiliary_sphere"`) || strings.Contains(wkt, "pseudo-mercator")) && d.Geographic == 4326 &&
		v["central_meridian"] == 0 && v["standard_parallel_1"] == 0 && v["false_easting"] == 0 && northing == 0:
		return 3857
	}
	return 0
}
