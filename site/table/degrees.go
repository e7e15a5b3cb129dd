package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// anglePattern is a sign or hemisphere, up to three numbers between any marks
// (which need not be UTF-8), and a hemisphere.
var anglePattern = regexp.MustCompile(`^([NSEW]?)\s*([-+]?)(\d+(?:\.\d+)?)(?:` + angleMark + `+(\d\d?(?:\.\d+)?)(?:` + angleMark + `+(\d\d?(?:\.\d+)?))?)?` +
	angleMark + `*([NSEW]?)$`)

const angleMark = `[\s°º˚:'"′″’”´\x{FFFD}]`

var angleWords = strings.NewReplacer("DEG", "°", "NORTH", "N", "SOUTH", "S", "EAST", "E", "WEST", "W", ",", ".", "\u2212", "-")

// parseAngle reads degrees with minutes, seconds or a hemisphere, such as
// 14°41.31'S, or NMEA's 1441.310 S. It returns the hemisphere's letter, if any.
func parseAngle(cell string) (degrees float64, hemisphere string, ok bool) {
	m := anglePattern.FindStringSubmatch(angleWords.Replace(strings.ToUpper(cell)))
	if m == nil {
		return 0, "", false
	}
	hemisphere = m[1] + m[6]
	negative := hemisphere == "S" || hemisphere == "W"
	if len(hemisphere) > 1 || m[2] == "-" && hemisphere != "" && !negative || m[4] != "" && strings.Contains(m[3], ".") || m[5] != "" && strings.Contains(m[4], ".") {
		return 0, "", false
	}
	var parts [3]float64
	for i := range parts {
		parts[i], _ = strconv.ParseFloat(m[3+i], 64)
	}
	if whole, _, _ := strings.Cut(m[3], "."); len(whole) > 3 && m[4] == "" && hemisphere != "" {
		parts[0], parts[1] = math.Floor(parts[0]/100), math.Mod(parts[0], 100)
	}
	if degrees = parts[0] + parts[1]/60 + parts[2]/3600; negative || m[2] == "-" {
		degrees = -degrees
	}
	return degrees, hemisphere, parts[1] < 60 && parts[2] < 60
}

// axis is where a table keeps one coordinate.
type axis struct {
	column int
	// rest are any columns of minutes, seconds and hemisphere, in that order.
	rest        []int
	hemispheres string // "NS" or "EW"; empty if projected
	stated      string // the hemisphere in its name, if any
}

var hemisphereInName = regexp.MustCompile(`[\s_(\[°]([NSEWnsew])[)\]]?$`)

// degreesAxis gathers the columns of a latitude or a longitude.
func (s *sheet) degreesAxis(column int, stem, hemispheres string) (axis, error) {
	a := axis{column: column, hemispheres: hemispheres}
	if m := hemisphereInName.FindStringSubmatch(s.columns[column]); m != nil {
		a.stated = strings.ToUpper(m[1])
	}
	pair := strings.ToLower(hemispheres)
	for _, part := range []string{stem + minutesKey, stem + secondsKey, stem + hemisphereKey + "|(" + stem + ")?" + pair} {
		found, err := s.only(matching(s.columns, regexp.MustCompile("^("+part+")$")))
		if err != nil {
			return a, err
		} else if found >= 0 {
			a.rest = append(a.rest, found)
		}
	}
	return a, nil
}

// grouped matches metres with marks between their thousands. A lone point is a decimal one.
var grouped = regexp.MustCompile(`^(-?\d{1,3}(?:(?:,\d{3})+|(?:[ '’\x{A0}\x{202F}]\d{3})+|(?:\.\d{3}){2}))([.,]\d+)?$|^(-?\d{1,3}\.\d{3})(,\d+)$`)

func ungrouped(cell string) string {
	m := grouped.FindStringSubmatch(cell)
	if m == nil {
		return cell
	}
	return strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, m[1]+m[3]) + m[2] + m[4]
}

// coordinateOf gives NaN for a missing value.
func (s *sheet) coordinateOf(r row, a axis) (float64, error) {
	text := r.cells[a.column]
	for _, column := range a.rest {
		text += " " + r.cells[column]
	}
	text = strings.TrimSpace(text)
	if a.hemispheres == "" || isMissing(r.cells[a.column]) {
		r.cells[a.column] = ungrouped(r.cells[a.column])
		return s.number(r, a.column)
	}
	// Degrees are never in thousands, so they may have another decimal mark than the rest.
	v, ok := parseNumber(text)
	var hemisphere string
	if !ok {
		if v, hemisphere, ok = parseAngle(text); !ok {
			return 0, s.fault(r.line, "column %.40q holds %.40q, which is not degrees such as -14.6885 or 14°41.31'S", s.columns[a.column], text)
		}
	}
	switch {
	case !strings.Contains(a.hemispheres, hemisphere):
		return 0, s.fault(r.line, "column %.40q holds %.40q: latitude and longitude look swapped", s.columns[a.column], text)
	case hemisphere == "" && (a.stated == "S" || a.stated == "W"):
		v = -math.Abs(v)
	}
	return v, nil
}
