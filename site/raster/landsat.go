package raster

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// landsatName splits a file's name into the product, its sensor, its level and the part.
	landsatName = regexp.MustCompile(`(?i)^(L([COTE]0\d)_L([12])\w\w_\d{6}_\d{8}_\d{8}_02_\w\w)_(\w+\.tiff?|MTL\.(?:txt|xml|json))$`)
	landsatBand = regexp.MustCompile(`(?i)^(?:SR_)?B([1-7])\.`)
	// landsatOther is the rest of a download. A user's own stack or clip often keeps the product's name.
	landsatOther = regexp.MustCompile(`(?i)^((SR_)?QA_|ST_|SR_(ATMOS|CLOUD)_|B6_VCID|(B[89]|B1[01]|[SV][AZ]A)\.)`)

	// The centres of bands 1 to 7, in nm. Band 6 of Landsat 4 to 7 is thermal.
	oliBands = []float64{443, 482, 561, 655, 865, 1609, 2201}
	tmBands  = []float64{485, 560, 660, 835, 1650, 0, 2220}
)

// landsatHidden reads QA_PIXEL: bits 0 to 4 are fill, dilated cloud, cirrus, cloud and cloud shadow.
func landsatHidden(qa float32) bool { return int(qa)&0b11111 != 0 }

// landsat finds a Collection 2 product among the members, or returns nil. If
// chosen is the name of one of its files, other products are ignored.
func landsat(members []member, chosen string) (*recipe, error) {
	id := landsatName.FindStringSubmatch(chosen)
	for _, m := range members {
		name := landsatName.FindStringSubmatch(m.name)
		switch {
		case name == nil || !landsatBand.MatchString(name[4]):
		case id == nil:
			id = name
		case chosen == "" && !strings.EqualFold(name[1], id[1]):
			return nil, fmt.Errorf("holds several products, such as %s and %s: give the MTL file of one", id[1], name[1])
		}
	}
	if id == nil {
		return nil, nil
	}
	parts := map[string]member{}
	for _, m := range members {
		if name := landsatName.FindStringSubmatch(m.name); name != nil && strings.EqualFold(name[1], id[1]) {
			parts[strings.Replace(strings.ToUpper(name[4]), ".TIFF", ".TIF", 1)] = m
		}
	}
	meta, err := readMTL(parts)
	if err != nil {
		return nil, err
	}
	r := &recipe{format: "Landsat Collection 2 Level-" + id[3], mask: parts["QA_PIXEL.TIF"], hidden: landsatHidden}
	centres, prefix := tmBands, "B"
	if id[2][2] >= '8' {
		centres = oliBands
	}
	if id[3] == "2" {
		prefix = "SR_B"
	}
	for i, nm := range centres {
		name := prefix + strconv.Itoa(i+1)
		if m, ok := parts[name+".TIF"]; ok && nm > 0 {
			scale, offset, err := meta.reflectance(id[3], i+1)
			if err != nil {
				return nil, err
			}
			r.bands = append(r.bands, productBand{Band{Name: name, Wavelength: nm}, m, scale, offset})
		}
	}
	return r, nil
}

var errNoMTL = errors.New("a Level-1 product needs its MTL file")

// mtl holds a product's metadata by group, since Level 1 and Level 2 use the same keys.
type mtl map[string]map[string]string

// reflectance returns the scaling from a band's numbers to reflectance: at the
// surface for Level 2, and above the air for Level 1.
func (m mtl) reflectance(level string, band int) (scale, offset float64, err error) {
	number := func(group, key string) float64 {
		v, bad := strconv.ParseFloat(m[group][key], 64)
		if (bad != nil || math.IsNaN(0*v)) && err == nil {
			err = fmt.Errorf("its MTL file is truncated: %s is not in %s", key, group)
		}
		return v
	}
	group, sun := "LEVEL2_SURFACE_REFLECTANCE_PARAMETERS", 1.0
	switch {
	case level == "1" && m == nil:
		return 0, 0, errNoMTL
	case level == "1":
		group, sun = "LEVEL1_RADIOMETRIC_RESCALING", math.Sin(number("IMAGE_ATTRIBUTES", "SUN_ELEVATION")*math.Pi/180)
	case m == nil:
		return 2.75e-5, -0.2, nil // the same throughout the collection
	}
	scale, offset = number(group, fmt.Sprint("REFLECTANCE_MULT_BAND_", band)), number(group, fmt.Sprint("REFLECTANCE_ADD_BAND_", band))
	if err == nil && !(sun > 0) {
		err = errors.New("it was taken at night, so it has no reflectance")
	}
	return scale / sun, offset / sun, err
}

// readMTL reads whichever form of the metadata is there, or returns nil.
func readMTL(parts map[string]member) (mtl, error) {
	forms := []member{parts["MTL.TXT"], parts["MTL.XML"], parts["MTL.JSON"]}
	i := slices.IndexFunc(forms, func(m member) bool { return m.name != "" })
	if i < 0 {
		return nil, nil
	}
	text, err := forms[i].text()
	if err != nil {
		return nil, err
	}
	groups, err := parseMTL(text, strings.ToLower(filepath.Ext(forms[i].name)))
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", forms[i].name, err)
	}
	return groups, nil
}

func parseMTL(text []byte, extension string) (mtl, error) {
	groups := mtl{}
	set := func(group, key, value string) {
		if groups[group] == nil {
			groups[group] = map[string]string{}
		}
		groups[group][strings.TrimSpace(key)] = strings.Trim(value, "\" \t\r\n")
	}
	var err error
	switch extension {
	case ".json":
		var file map[string]map[string]map[string]any
		err = json.Unmarshal(text, &file)
		for group, items := range file["LANDSAT_METADATA_FILE"] {
			for key, value := range items {
				set(group, key, fmt.Sprint(value))
			}
		}
	case ".xml":
		var file element
		err = xml.Unmarshal(text, &file)
		for _, group := range file.Children {
			for _, item := range group.Children {
				set(group.XMLName.Local, item.XMLName.Local, item.Text)
			}
		}
	default:
		group := ""
		for line := range strings.Lines(string(text)) {
			key, value, _ := strings.Cut(line, "=")
			if strings.TrimSpace(key) == "GROUP" {
				group = strings.TrimSpace(value)
			}
			set(group, key, value)
		}
	}
	return groups, err
}
