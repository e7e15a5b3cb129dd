package table

import (
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxClasses is the most that a class map's bytes can tell apart.
const maxClasses = 255

// ReadLabels reads positions or times, and either a column of labels, giving one-hot
// Values, or a column of cover per class, scaled to sum to 1. Labels that differ
// only in letter case are one class. A row with no label is skipped.
func ReadLabels(path string, o Options) (*Samples, error) {
	s, err := readSheet(path, o.header())
	if err != nil {
		return nil, err
	}
	return s.labels(o)
}

func (s *sheet) labels(o Options) (*Samples, error) {
	found := matching(s.columns, labelKey)
	if o.LabelColumn != "" {
		if found = matching(s.columns, regexp.MustCompile("^"+key(o.LabelColumn)+"$")); found == nil {
			return nil, s.fault(s.headerLine, "has no column %.40q; it has %s", o.LabelColumn, list(s.columns))
		}
	} else if found == nil {
		found = matching(s.columns, classKey)
	}
	column, err := s.only(found)
	switch {
	case err != nil:
		return nil, err
	case column < 0:
		return s.proportions(o)
	}
	return s.oneHot(column, o)
}

// classIndex finds a class whatever its letter case.
func classIndex(classes []string, name string) int {
	return slices.IndexFunc(classes, func(class string) bool { return strings.EqualFold(class, name) })
}

func (s *sheet) oneHot(column int, o Options) (*Samples, error) {
	classes := slices.Clone(o.Classes)
	if len(classes) == 0 || o.NewClasses {
		labels, err := s.distinctLabels(column)
		if err != nil {
			return nil, err
		}
		classes = append(classes, slices.DeleteFunc(labels, func(label string) bool { return classIndex(o.Classes, label) >= 0 })...)
	}
	return s.samples(&Samples{Classes: classes}, o, len(classes), func(r row) ([]float32, error) {
		if isMissing(r.cells[column]) {
			return nil, errNoLabel
		}
		label, err := s.label(r, column)
		if err != nil {
			return nil, err
		}
		i := classIndex(classes, label)
		if i < 0 {
			return nil, s.fault(r.line, "the label %.40q is not one of the classes: %s", label, list(classes))
		}
		values := make([]float32, len(classes))
		values[i] = 1
		return values, nil
	})
}

func (s *sheet) label(r row, column int) (string, error) {
	if isMissing(r.cells[column]) {
		return "", s.fault(r.line, "column %.40q has no label", s.columns[column])
	}
	return s.name(r.line, r.cells[column])
}

// distinctLabels returns the labels in alphabetical order, each as first spelled.
func (s *sheet) distinctLabels(column int) ([]string, error) {
	spellings := map[string]string{}
	err := s.each(1, func(r row) error {
		if isMissing(r.cells[column]) {
			return nil
		}
		label, err := s.label(r, column)
		if lower := strings.ToLower(label); spellings[lower] == "" {
			spellings[lower] = label
		}
		if len(spellings) > maxClasses {
			return s.fault(r.line, "column %.40q has more than the limit of %d different labels", s.columns[column], maxClasses)
		}
		return err
	})
	var classes []string
	for _, lower := range slices.Sorted(maps.Keys(spellings)) {
		classes = append(classes, spellings[lower])
	}
	return classes, err
}

// worded returns the names of those columns that begin with a word, not a share.
func (s *sheet) worded(columns []int) (names []string) {
	_ = s.each(1, func(r row) error { // a fault here is met again when the rows are read
		for _, column := range columns {
			if cell := r.cells[column]; !isNumber(cell) && !isMissing(cell) && strings.ContainsFunc(cell, unicode.IsLetter) {
				names = append(names, s.columns[column])
			}
		}
		return io.EOF
	})
	return names
}

// proportions reads a column per class. If the classes are known, other columns
// are ignored: cover that they hold shows as a row that does not add up.
func (s *sheet) proportions(o Options) (*Samples, error) {
	classes := o.Classes
	candidates, names, err := s.classColumns(nil)
	if err != nil {
		return nil, err
	}
	switch worded := s.worded(candidates); {
	case len(candidates) == 1 && len(worded) == 1:
		return s.oneHot(candidates[0], o)
	case worded != nil && (len(classes) == 0 || !slices.ContainsFunc(names, func(name string) bool { return classIndex(classes, name) >= 0 })):
		return nil, s.fault(s.headerLine, "has no column named label or class: give --label-column, one of %s", list(worded))
	}
	if len(classes) == 0 {
		classes = names
	}
	var columns, slots []int
	for i, name := range names {
		if slot := classIndex(classes, name); slot >= 0 {
			columns, slots = append(columns, candidates[i]), append(slots, slot)
		}
	}
	switch {
	case len(classes) > maxClasses:
		return nil, s.fault(s.headerLine, "has %d classes; the limit is %d", len(classes), maxClasses)
	case len(classes) == 0:
		return nil, s.fault(s.headerLine, "has neither a label column nor a column per class")
	case len(columns) == 0:
		return nil, s.fault(s.headerLine, "has neither a label column nor a column for any of the classes: %s", list(classes))
	}
	return s.samples(&Samples{Classes: classes}, o, len(classes), func(r row) ([]float32, error) {
		if !slices.ContainsFunc(columns, func(column int) bool { return !isMissing(r.cells[column]) }) {
			return nil, errNoLabel
		}
		cover, err := s.cover(r, columns)
		values := make([]float32, len(classes))
		for i, v := range cover {
			values[slots[i]] = v
		}
		return values, err
	})
}
