package prepare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"reefnode/site"
)

// DepthUnits are the choices for [Options.DepthUnit].
var DepthUnits = []string{"m", "cm", "ft", "fathom"}

// units have the words for each as a whole word, however a name is punctuated.
var units = []struct {
	flag, plural string
	metres       float32
	words        *regexp.Regexp
}{
	{"cm", "centimetres", 0.01, word(`cm|centimet(re|er)s?`)},
	{"ft", "feet", 0.3048, word(`ft|ftus|usft|foot|[a-z]*feet`)},
	{"fathom", "fathoms", 1.8288, word(`fm|fms|fath|ftm|[a-z]*fathoms?`)},
	{"m", "metres", 1, word(`m|met(re|er)s?`)},
}

// pixelSize is not the unit of a band named "depth, 50 cm grid".
var pixelSize = regexp.MustCompile(`\d (cm|m|ft)\b`)

var elevationWords = word(`elev|elevation|height|altitude|topo`)

func word(choices string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^a-z0-9])(` + choices + `)($|[^a-z])`)
}

const (
	askSign = "give --depth-positive up if so, or down if it holds depths"
	askUnit = "give --depth-unit m, cm, ft or fathom"
)

// claims are what a source of depths says of itself. Each may be empty.
type claims struct {
	file, name, unit string
	positive         string
	remarks          string // other text, which may mention a unit
	gridInFeet       bool
}

// factor returns what turns the values into metres, positive down, and notes
// how it read them. A flag decides; otherwise any doubt is an error.
func (c claims) factor(s *site.Site, values []float32, o Options) (float32, error) {
	unit, why, err := c.findUnit(o.DepthUnit)
	if err != nil {
		return 0, err
	}
	scale := units[unit].metres
	var valid, negative int
	least, most := float32(math.Inf(1)), float32(math.Inf(-1))
	for _, v := range values {
		if v *= scale; known(v) {
			valid, least, most = valid+1, min(least, v), max(most, v)
		}
		if v < -0.5 {
			negative++
		}
	}
	kind, doubtful := "depths", negative*100 > valid
	switch fill := undeclaredFill(values); {
	case valid == 0:
		return 0, errors.New("it has only no-data under the prior")
	case max(most, -least) > 9000:
		return 0, errors.New("it has values beyond 9,000 m: declare its no-data value (for a raster, with gdal_edit.py -a_nodata), or " + askUnit)
	case fill != 0:
		return 0, fmt.Errorf("it has many values of %g, which must stand for no depth: declare that as its no-data value (gdal_edit.py -a_nodata %[1]g), or delete those rows of a table", fill)
	case o.DepthPositive == "up" || o.DepthPositive == "" && c.positive == "up" && doubtful:
		kind, scale, most = "elevations", -scale, -least
	case o.DepthPositive != "":
	// Read as depths, a coast's elevations would turn its hills into water.
	case doubtful:
		return 0, fmt.Errorf("%d%% of it is negative, so it may hold elevations: %s", negative*100/valid, askSign)
	case c.positive == "up":
		return 0, errors.New("none of it is below zero, yet by its name it may hold elevations: " + askSign)
	}
	note(s, "%s is read as %s in %s%s, down to %.1f m.", c.file, kind, units[unit].plural, why, most)
	return scale, nil
}

// findUnit returns a place in units, and a remark if it is not the file's own word.
func (c claims) findUnit(flag string) (unit int, why string, err error) {
	find := func(text string) int {
		for i, u := range units {
			if u.words.MatchString(text) {
				return i
			}
		}
		return -1
	}
	const metres = 3
	stated := cmp.Or(strings.TrimSpace(c.unit), pixelSize.ReplaceAllString(c.name, ""))
	switch unit, hint, remarked := find(stated), find(c.file), find(pixelSize.ReplaceAllString(c.remarks, "")); {
	case flag != "" && unit >= 0 && unit != find(flag):
		return find(flag), " (though it says " + units[unit].plural + ")", nil
	case flag != "":
		return find(flag), "", nil
	case unit >= 0:
		return unit, "", nil
	case strings.TrimSpace(c.unit) != "":
		return 0, "", fmt.Errorf("its unit is %q, not metres, centimetres, feet or fathoms: %s", c.unit, askUnit)
	case hint >= 0 && hint != metres:
		return 0, "", fmt.Errorf("it states no unit, and its name suggests %s: %s", units[hint].plural, askUnit)
	case remarked >= 0 && remarked != metres:
		return 0, "", fmt.Errorf("its depths have no unit, and its heading or first row suggests %s: %s", units[remarked].plural, askUnit)
	case c.gridInFeet:
		return 0, "", errors.New("it states no unit, and its grid is in feet: " + askUnit)
	}
	return metres, " (it states no unit: --depth-unit gives another)", nil
}
