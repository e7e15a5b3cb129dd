package raster

import (
	"cmp"
	"strings"

	"reefnode/site/table"
)

// bandNotes is what a header, tag or sidecar says about a band, as text that is
// empty where it says nothing. The names are those of GDAL's .aux.xml.
type bandNotes struct {
	Number                     int `xml:"band,attr"` // from 1
	Description, UnitType      string
	NoDataValue, Scale, Offset string
	Metadata                   []keyValue `xml:"Metadata>MDI"`
	Categories                 []string   `xml:"CategoryNames>Category"`
}

type keyValue struct {
	Key   string `xml:"key,attr"`
	Value string `xml:",chardata"`
}

// apply overrides what is known of a band with what the notes say.
func (n bandNotes) apply(b *Band, s *scaling) error {
	b.Name, b.Unit = cmp.Or(n.Description, b.Name), cmp.Or(n.UnitType, b.Unit)
	b.setWavelength(n.Metadata)
	return cmp.Or(s.setNodata(n.NoDataValue), parseInto(&s.scale, "scale", n.Scale), parseInto(&s.offset, "offset", n.Offset))
}

// setWavelength takes the wavelength from a band's metadata, under ENVI's or
// GDAL's keys, or else from a name that states a unit.
func (b *Band) setWavelength(metadata []keyValue) {
	lower := map[string]string{}
	for _, item := range metadata {
		lower[strings.ToLower(item.Key)] = strings.ToLower(item.Value)
	}
	unit := strings.TrimPrefix(lower["wavelength_units"], "unknown")
	for _, text := range []string{lower["wavelength"] + " " + unit, lower["central_wavelength_um"] + " um"} {
		if nm, _ := table.ParseWavelength(text); nm > 0 {
			b.Wavelength = nm
			return
		}
	}
	if nm, stated := table.ParseWavelength(b.Name); stated && b.Wavelength == 0 {
		b.Wavelength = nm
	}
}
