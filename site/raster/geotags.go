package raster

import (
	"cmp"
	"encoding/xml"
	"html"
	"math"
	"regexp"
	"slices"

	"reefnode/site/geo"
)

// GeoTIFF keys, and values of them.
const (
	keyModel        = 1024
	keyRasterType   = 1025
	keyGeographic   = 2048
	keyProjected    = 3072
	keyLinearUnit   = 3076
	keyVertical     = 4096
	keyVerticalUnit = 4099

	modelProjected  = 1
	modelGeographic = 2
	pixelIsArea     = 1
	pixelIsPoint    = 2
	metre           = 9001
	userDefined     = 32767
)

var verticalUnits = map[uint64]string{metre: "metre", 9002: "foot", 9003: "US survey foot"}

// verticalInFeet are EPSG's vertical systems that are not in metres. GDAL writes their code and no unit.
var verticalInFeet = []uint64{5614, 5702, 5754, 6130, 6131, 6132, 6358, 6359, 6360, 8050, 8051, 8052, 8053, 8228}

// readGeoTags sets the transform and the coordinate system.
func (f *File) readGeoTags(d directory) error {
	keys := map[uint64]uint64{}
	list := d.integers(tagGeoKeys)
	for i := 4; i+4 <= len(list); i += 4 {
		if list[i+1] == 0 { // the value is in place, not in another tag
			keys[list[i]] = list[i+3]
		}
	}

	scale, tie, m := d.doubles(tagPixelScale), d.doubles(tagTiePoints), d.doubles(tagTransformation)
	t := &f.Transform
	switch {
	case len(scale) >= 2 && len(tie) >= 6 && scale[0] != 0 && scale[1] != 0:
		dy := -math.Abs(scale[1]) // writers disagree on the sign; GDAL takes north as up
		*t, f.Georeferenced = [6]float64{tie[3] - tie[0]*scale[0], scale[0], 0, tie[4] - tie[1]*dy, 0, dy}, true
		if keys[keyVertical] != 0 && len(scale) > 2 && scale[2] != 0 && (scale[2] != 1 || tie[2] != tie[5]) {
			return needsGDAL("a vertical scale")
		}
	case len(m) == 16:
		*t, f.Georeferenced = [6]float64{m[3], m[0], m[1], m[7], m[4], m[5]}, true
	}
	if keys[keyRasterType] == pixelIsPoint {
		t[0] -= (t[1] + t[2]) / 2
		t[3] -= (t[4] + t[5]) / 2
	}

	code := keys[keyProjected]
	if model := keys[keyModel]; model == modelGeographic || model == 0 && code == 0 {
		code = keys[keyGeographic]
	} else if cmp.Or(keys[keyLinearUnit], metre) != metre {
		code = userDefined
	}
	if code > 0 && code < userDefined {
		f.setSystem(int(code))
	} else {
		f.foreign = code != 0 || keys[keyModel] != 0
	}
	unit := verticalUnits[keys[keyVerticalUnit]]
	if unit == "" && slices.Contains(verticalInFeet, keys[keyVertical]) {
		unit = "foot"
	}
	for i := range f.Bands {
		f.Bands[i].Unit = unit
	}
	return nil
}

// setSystem records the coordinate system; code 0 is one that has no code.
func (f *File) setSystem(code int) {
	projection, known := geo.ByEPSG(code)
	f.EPSG, f.projection, f.foreign = code, projection, !known
}

// gdalMetadata is the XML in the GDAL_METADATA tag. GDAL escapes each value once
// more than XML needs.
type gdalMetadata struct {
	XMLName xml.Name   `xml:"GDALMetadata"`
	Items   []gdalItem `xml:"Item"`
}

type gdalItem struct {
	Name  string `xml:"name,attr"`
	Band  *int   `xml:"sample,attr"` // from 0; nil for the whole file
	Role  string `xml:"role,attr,omitempty"`
	Value string `xml:",chardata"`
}

// otherUnit finds a unit of depth that a writer has put in free metadata.
var otherUnit = regexp.MustCompile(`(?i)^(vertical_?|z_?)?units?=.*\b(ft|foot|feet|fathoms?|cm)\b`)

// readGDALTags sets each band's no-data value, scaling and description.
func (f *File) readGDALTags(d directory, scalings []scaling) error {
	var metadata gdalMetadata
	if text := d.text(tagGDALMetadata); text != "" && xml.Unmarshal([]byte(text), &metadata) != nil {
		return needsGDAL("metadata that is not well-formed XML")
	}
	notes := make([]bandNotes, len(f.Bands))
	for _, item := range metadata.Items {
		if item.Name == "NODATA_VALUES" {
			return needsGDAL("a no-data colour")
		}
		if item.Role == "" && otherUnit.MatchString(item.Name+"="+item.Value) {
			f.Bands[0].Unit = item.Value
		}
		if item.Band == nil || *item.Band < 0 || *item.Band >= len(notes) {
			continue
		}
		n, value := &notes[*item.Band], html.UnescapeString(item.Value)
		switch item.Role {
		case "scale":
			n.Scale = value
		case "offset":
			n.Offset = value
		case "description":
			n.Description = value
		case "unittype":
			n.UnitType = value
		default:
			n.Metadata = append(n.Metadata, keyValue{item.Name, value})
		}
	}
	nodata := d.text(tagGDALNodata)
	for i, n := range notes {
		n.NoDataValue = nodata
		f.setLegend(n)
		if err := n.apply(&f.Bands[i], &scalings[i]); err != nil {
			return err
		}
	}
	return nil
}
