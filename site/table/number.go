package table

import (
	"math"
	"strconv"
	"strings"
)

// isMissing recognises how R, Python and spreadsheets write an absent value.
func isMissing(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "#n/a", "nan", "-nan", "null":
		return true
	}
	return false
}

func isNumber(cell string) bool {
	_, ok := parseNumber(cell)
	return ok
}

// parseNumber reads a finite number with either decimal mark.
func parseNumber(cell string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.Replace(strings.Replace(cell, ",", ".", 1), "\u2212", "-", 1), 64)
	return v, err == nil && math.Abs(v) <= math.MaxFloat32 && !strings.Contains(cell, "_")
}

// markUse records how a file's numbers have used the point or the comma.
type markUse struct {
	used     bool
	doubtful string // a number, such as 1,234, in which it could separate thousands
}

// number reads a cell, giving NaN for a missing value.
func (s *sheet) number(r row, column int) (float64, error) {
	cell := r.cells[column]
	v, ok := parseNumber(cell)
	switch {
	case !ok && isMissing(cell):
		return math.NaN(), nil
	case !ok:
		return 0, s.fault(r.line, "column %.40q holds %.40q, which is not a finite decimal number", s.columns[column], cell)
	}
	mark, i := 0, strings.IndexByte(cell, '.')
	if i < 0 {
		mark, i = 1, strings.IndexByte(cell, ',')
	}
	if i >= 0 {
		s.marks[mark].used = true
		if len(cell)-i == 4 && math.Abs(v) >= 1 && math.Abs(v) < 1000 {
			s.marks[mark].doubtful = cell
		}
		for mark, m := range s.marks {
			if m.doubtful != "" && s.marks[1-mark].used {
				return 0, s.fault(r.line, "numbers mix points and commas, so %q may be in thousands: use one decimal mark", m.doubtful)
			}
		}
	}
	return v, nil
}

// required reads a cell that must hold a number.
func (s *sheet) required(r row, column int) (float64, error) {
	v, err := s.number(r, column)
	if math.IsNaN(v) {
		return 0, s.fault(r.line, "column %.40q has no value", s.columns[column])
	}
	return v, err
}

// numbers reads several cells with number or required.
func numbers(r row, columns []int, read func(row, int) (float64, error)) ([]float32, error) {
	values := make([]float32, len(columns))
	for i, column := range columns {
		v, err := read(r, column)
		if err != nil {
			return nil, err
		}
		values[i] = float32(v)
	}
	return values, nil
}

// coverSlack is how far from a whole a row of cover may sum, as a fraction.
const coverSlack = 0.1

// cover reads a row of fractions or percentages and scales it to sum to 1.
func (s *sheet) cover(r row, columns []int) ([]float32, error) {
	var names []string
	percent := false
	for _, column := range columns {
		cell, signed := strings.CutSuffix(r.cells[column], "%")
		r.cells[column], percent = strings.TrimSpace(cell), percent || signed
		names = append(names, s.columns[column])
	}
	values, err := numbers(r, columns, s.required)
	if err != nil {
		return nil, err
	}
	sum := 0.0
	for i, v := range values {
		if v < 0 {
			return nil, s.fault(r.line, "the cover of %.40q is negative: %g", names[i], v)
		}
		sum += float64(v)
	}
	if math.Abs(sum/100-1) > coverSlack && (percent || math.Abs(sum-1) > coverSlack) {
		return nil, s.fault(r.line, "the cover of %s sums to %.4g, not to 1 or 100", list(names), sum)
	}
	for i, v := range values {
		values[i] = float32(float64(v) / sum)
	}
	return values, nil
}
