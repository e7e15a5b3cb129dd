package raster

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// sentinelName finds the layer and its resolution in an image's name.
	sentinelName     = regexp.MustCompile(`(?i)^(?:(?:L2A_)?T\d\d[A-Z]{3}_\d{8}T\d{6}_)?(B0[1-9]|B1[0-2]|B8A|SCL|AOT|WVP)(?:_([126]0)m)?\.(?:jp2|tiff?)$`)
	sentinelMetadata = regexp.MustCompile(`(?i)^MTD_MSIL(1C|2A)\.xml$`)

	// sentinelBands are in the order of the metadata's band_id. The centres lie
	// within 3 nm of each satellite's, but for B12's.
	sentinelBands = []Band{
		{"B01", "", 443}, {"B02", "", 492}, {"B03", "", 560}, {"B04", "", 665}, {"B05", "", 704}, {"B06", "", 740}, {"B07", "", 782},
		{"B08", "", 833}, {"B8A", "", 864}, {"B09", "", 944}, {"B10", "", 1375}, {"B11", "", 1612}, {"B12", "", 2194},
	}
)

const bareSentinel = "Sentinel-2 with no metadata, unscaled"

// sentinelHidden reads the scene classification: no data, defective, cloud
// shadow, cloud of medium and of high probability, and cirrus.
func sentinelHidden(class float32) bool { return slices.Contains([]float32{0, 1, 3, 8, 9, 10}, class) }

// sentinel finds a Sentinel-2 product among the members, or returns nil. Each
// layer comes from its finest file, unless chosen names another.
func sentinel(members []member, chosen string) (*recipe, error) {
	type layer struct {
		member
		metres string
	}
	layers := map[string]layer{}
	for _, m := range members {
		key, found := "metadata", layer{member: m}
		if name := sentinelName.FindStringSubmatch(m.name); name != nil {
			key, found.metres = strings.ToUpper(name[1]), name[2]
		} else if !sentinelMetadata.MatchString(m.name) {
			continue
		}
		switch held, ok := layers[key]; {
		case ok && held.metres == found.metres:
			return nil, fmt.Errorf("holds several products, with %s and %s: give the folder of one", held.name, m.name)
		case !ok || m.name == chosen || held.name != chosen && found.metres < held.metres:
			layers[key] = found
		}
	}
	if len(layers) == 0 {
		return nil, nil
	}
	// Only the metadata says whether there is an offset: old scenes have been reprocessed with one.
	r := &recipe{format: bareSentinel, mask: layers["SCL"].member, hidden: sentinelHidden}
	unit, offsets := 1.0, make([]float64, len(sentinelBands))
	if m := layers["metadata"].member; m.name != "" {
		r.format = "Sentinel-2 Level-" + strings.ToUpper(sentinelMetadata.FindStringSubmatch(m.name)[1])
		text, err := m.text()
		if err != nil {
			return nil, err
		}
		if unit, offsets, err = parseSentinel(text); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w", m.name, err)
		}
	}
	for id, band := range sentinelBands {
		if l, ok := layers[band.Name]; ok {
			if math.IsNaN(offsets[id]) {
				return nil, fmt.Errorf("its metadata gives no offset for %s", band.Name)
			}
			if band.Name == "B02" { // it is among the finest, at either level
				r.finest = len(r.bands)
			}
			r.bands = append(r.bands, productBand{band, l.member, 1 / unit, offsets[id] / unit})
		}
	}
	return r, nil
}

// parseSentinel returns the terms of reflectance = (number + offset) / unit. An
// offset is NaN if the product should state it and does not.
func parseSentinel(text []byte) (unit float64, offsets []float64, err error) {
	var root element
	if err := xml.Unmarshal(text, &root); err != nil {
		return 0, nil, err
	}
	offsets = slices.Repeat([]float64{math.NaN()}, len(sentinelBands))
	var baseline float64
	stated := false
	root.walk(func(e element) {
		value := cmp.Or(strings.TrimSpace(e.Text), " ")
		switch e.XMLName.Local {
		case "PROCESSING_BASELINE":
			err = cmp.Or(err, parseInto(&baseline, "baseline", value))
		case "BOA_QUANTIFICATION_VALUE", "L2A_BOA_QUANTIFICATION_VALUE", "QUANTIFICATION_VALUE":
			err = cmp.Or(err, parseInto(&unit, "quantification value", value))
		case "BOA_ADD_OFFSET", "RADIO_ADD_OFFSET":
			if id, bad := strconv.Atoi(e.Band); bad == nil && id >= 0 && id < len(offsets) {
				stated, err = true, cmp.Or(err, parseInto(&offsets[id], "offset", value))
			}
		}
	})
	if !stated && baseline < 4 { // offsets came with baseline 04.00, in January 2022
		clear(offsets)
	}
	if err == nil && !(unit > 0) {
		err = errors.New("it has no quantification value")
	}
	return unit, offsets, err
}

// element is any XML element.
type element struct {
	XMLName  xml.Name
	Band     string    `xml:"band_id,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func (e element) walk(visit func(element)) {
	visit(e)
	for _, child := range e.Children {
		child.walk(visit)
	}
}
