package table

import (
	"cmp"
	"regexp"
	"strings"
)

// These match a column's key.
var (
	photoKey     = regexp.MustCompile(`^(name|(image|photo|picture|spectrum|file)(name|file|filename)?|sourcefile)$`)
	codeKey      = regexp.MustCompile(`^(label|labelcode|code|class)$`)
	labelIDKey   = regexp.MustCompile(`^labelid$`)
	columnKey    = regexp.MustCompile(`^(column|col|x)$`)
	rowKey       = regexp.MustCompile(`^(row|y)$`)
	xShareKey    = regexp.MustCompile(`^xfrac(tion)?$`)
	yShareKey    = regexp.MustCompile(`^yfrac(tion)?$`)
	annotatorKey = regexp.MustCompile(`^(annotator|status)$`)
)

// Point is a label at a spot in a photo.
type Point struct {
	Photo string
	// X and Y run from the top left, in pixels or else as shares of the sides.
	X, Y   float64
	Pixels bool
	Label  string
	Line   int
}

// ReadPoints reads CoralNet's table of Name, Row, Column and Label, or one with
// x_frac and y_frac. It leaves out points with no label, and those that
// CoralNet's own classifier labelled and nobody confirmed.
func ReadPoints(path string) ([]Point, error) {
	s, err := readSheet(path, wanted{needs: "Name, Row, Column and Label", matches: func(columns []string) bool {
		return has(columns, photoKey) && (has(columns, codeKey) || has(columns, labelIDKey)) &&
			(has(columns, columnKey, rowKey) || has(columns, xShareKey, yShareKey))
	}})
	if err != nil {
		return nil, err
	}
	keys := [4]*regexp.Regexp{photoKey, codeKey, xShareKey, yShareKey}
	if matching(s.columns, codeKey) == nil {
		keys[1] = labelIDKey
	}
	pixels := matching(s.columns, xShareKey) == nil || matching(s.columns, yShareKey) == nil
	if pixels {
		keys[2], keys[3] = columnKey, rowKey
	}
	var at [4]int
	for i, key := range keys {
		if at[i], err = s.only(matching(s.columns, key)); err != nil {
			return nil, err
		}
	}
	annotators := matching(s.columns, annotatorKey)
	var points []Point
	err = s.each(len(at), func(r row) error {
		for _, column := range annotators {
			if who := strings.ToLower(r.cells[column]); who == "robot" || who == "unconfirmed" {
				return nil
			}
		}
		if r.cells[at[1]] == "" {
			return nil
		}
		label, labelErr := s.name(r.line, r.cells[at[1]])
		x, xErr := s.coordinate(r, at[2], pixels)
		y, yErr := s.coordinate(r, at[3], pixels)
		points = append(points, Point{r.cells[at[0]], x, y, pixels, label, r.line})
		return cmp.Or(labelErr, xErr, yErr)
	})
	return points, err
}

var thousands = regexp.MustCompile(`^[1-9]\d?[.,]\d{3}$`)

func (s *sheet) coordinate(r row, column int, pixels bool) (float64, error) {
	v, err := s.required(r, column)
	switch cell := r.cells[column]; {
	case err != nil:
	case v < 0 || !pixels && v > 1:
		err = s.fault(r.line, "%s is %g, which is outside the photo", s.columns[column], v)
	case pixels && thousands.MatchString(cell):
		err = s.fault(r.line, "%s is %s, which may be in thousands: give whole pixels with no separator", s.columns[column], cell)
	}
	return v, err
}

// ReadNamedPositions reads the name of a photo or a spectrum from each row, and
// its position or time.
func ReadNamedPositions(path string, o Options) (*Samples, error) {
	o.Columns = nil
	s, err := readSheet(path, wanted{needs: "photo (or name), lat and lon", matches: func(columns []string) bool {
		return o.header().matches(columns) && has(columns, photoKey)
	}})
	if err != nil {
		return nil, err
	}
	column, err := s.only(matching(s.columns, photoKey))
	if err != nil {
		return nil, err
	}
	out := new(Samples)
	return s.samples(out, o, 1, func(r row) ([]float32, error) {
		out.Names = append(out.Names, r.cells[column])
		return nil, nil
	})
}
