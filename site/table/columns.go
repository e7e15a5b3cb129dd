package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Parts of the keys of columns that hold a position.
const (
	latitudeStem  = `(gps|decimal)?lat(itude)?`
	longitudeStem = `(gps|decimal)?(lon|long|lng|longitude)`
	degreesKey    = `(dd|dms|ddm|dm|d|deg|degrees|decimaldegrees)?(wgs84)?`
	minutesKey    = `(m|min|mins|minutes)`
	secondsKey    = `(sec|secs|seconds)`
	hemisphereKey = `(h|hem|hemi|hemisphere|dir|ref)`
)

// These match a column's key.
var (
	latitudeKey   = regexp.MustCompile(`^` + latitudeStem + degreesKey + `[ns]?$`)
	longitudeKey  = regexp.MustCompile(`^` + longitudeStem + degreesKey + `[ew]?$`)
	eastingKey    = regexp.MustCompile(`^((utm|point)?(x|east|eastings?)(coord|utm)?m?|utme)$`)
	northingKey   = regexp.MustCompile(`^((utm|point)?(y|north|northings?)(coord|utm)?m?|utmn)$`)
	timeKey       = regexp.MustCompile(`^(utc|gmt|(utc|gmt|gps|local|unix|epoch|iso|sample)?(time|timestamp|datetime|dateandtime|datetimeoriginal|epoch)(utc|gmt|local|unix|iso|iso8601)?(s|ms|us|usec|hhmmss)?)$`)
	dateKey       = regexp.MustCompile(`^(utc|gmt|gps|local)?date(utc|gmt|local)?$`)
	wholeTimeKey  = regexp.MustCompile(`stamp|date|unix|epoch`)
	unitKey       = regexp.MustCompile(`^(deg(rees?)?(north|east|n|e)?|dd|m|met(er|re)s|ft|feet|nm|utc)$`)
	utcKey        = regexp.MustCompile(`utc|gmt`)
	positionSDKey = regexp.MustCompile(`^positionsdm?$`)
	labelKey      = regexp.MustCompile(`^label$`)
	classKey      = regexp.MustCompile(`^class$`)

	// bookkeepingKey is a column that is not a class whatever it holds: an index as
	// R, pandas and GIS programs write it, or a note on where and when.
	bookkeepingKey = regexp.MustCompile(`^(unnamed\d*|index|row|no|n|(f|object)?id|(sample|site|station|point|waypoint|transect|quadrat)(id|no|name)?|` +
		`name|z|(depth|altitude|positionsd)m?|notes?|remarks?|comments?|total|sum|ns|ew|` +
		`(` + latitudeStem + `|` + longitudeStem + `)(` + minutesKey + `|` + secondsKey + `|` + hemisphereKey + `|ns|ew))$`)

	wordlessKey = regexp.MustCompile(`^x?\pN+(nm)?\pN*$`)
)

// key reduces a name to its letters and digits, in lower case.
func key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return r
		}
		return -1
	}, strings.ToLower(name))
}

// matching returns the columns whose keys match.
func matching(columns []string, pattern *regexp.Regexp) []int {
	var found []int
	for i, name := range columns {
		if pattern.MatchString(key(name)) {
			found = append(found, i)
		}
	}
	return found
}

// only returns the one column found, or -1 for none.
func (s *sheet) only(found []int) (int, error) {
	switch len(found) {
	case 0:
		return -1, nil
	case 1:
		return found[0], nil
	}
	return 0, s.fault(s.headerLine, "columns %d and %d, %.40q and %.40q, mean the same: remove or rename one",
		found[0]+1, found[1]+1, s.columns[found[0]], s.columns[found[1]])
}

func isWavelength(name string) bool {
	nm, _ := ParseWavelength(name)
	return nm > 0
}

// wavelengths returns the columns named for a wavelength, in ascending order.
func (s *sheet) wavelengths() (columns []int, nm []float64, err error) {
	all := make([]float64, len(s.columns))
	var bare []float64 // numbers with no unit, as written
	for i, name := range s.columns {
		var stated bool
		if all[i], stated = ParseWavelength(name); all[i] == 0 {
			continue
		}
		if stated && (all[i] < micronsBelow || all[i] > 1000*micronsBelow) {
			return nil, nil, s.fault(s.headerLine, "column %.40q is not a wavelength of light: µm and nm look mixed up", name)
		}
		columns = append(columns, i)
		if v, ok := parseNumber(name); ok && !stated {
			bare = append(bare, v)
		}
	}
	switch small := func(v float64) bool { return v < micronsBelow }; {
	case len(columns) == 0:
		return nil, nil, s.fault(s.headerLine, "no column is named for a wavelength, such as 421.04 or 421.04 nm")
	case slices.ContainsFunc(bare, small) &&
		(!small(slices.Max(bare)) || !slices.ContainsFunc(bare, func(v float64) bool { return v != float64(int(v)) })):
		return nil, nil, s.fault(s.headerLine, "the column named %g is not clearly a wavelength: give wavelengths in nm, and classes in words", slices.Min(bare))
	}
	// A name with digits and no word is a mistyped wavelength.
	for i, name := range s.columns {
		if all[i] == 0 && wordlessKey.MatchString(key(name)) {
			return nil, nil, s.fault(s.headerLine, "column %.40q is not a wavelength, such as 421.04 or 421.04 nm", name)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(all[a], all[b]) })
	for i, column := range columns {
		if i > 0 && all[column] == nm[i-1] {
			_, err := s.only(columns[i-1 : i+1])
			return nil, nil, err
		}
		nm = append(nm, all[column])
	}
	return columns, nm, nil
}

func isBookkeeping(key string) bool {
	return slices.ContainsFunc([]*regexp.Regexp{bookkeepingKey, latitudeKey, longitudeKey, eastingKey, northingKey, timeKey, dateKey},
		func(pattern *regexp.Regexp) bool { return pattern.MatchString(key) })
}

// classColumns returns the columns that are left for classes, and their names.
func (s *sheet) classColumns(skip []int) (columns []int, names []string, err error) {
	seen := map[string]int{}
	for i, column := range s.columns {
		k := key(column)
		if k == "" || slices.Contains(skip, i) || isBookkeeping(k) {
			continue
		}
		name, err := s.name(s.headerLine, column)
		if err != nil {
			return nil, nil, err
		}
		if earlier, ok := seen[strings.ToLower(name)]; ok {
			_, err := s.only([]int{earlier, i})
			return nil, nil, err
		}
		seen[strings.ToLower(name)] = i
		columns, names = append(columns, i), append(names, name)
	}
	return columns, names, nil
}
