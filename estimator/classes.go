package estimator

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"reefnode/site"
	"reefnode/site/geo"
)

// Why a class cannot be added.
const (
	TooManyClasses Rejection = "a class beyond the limit of 64"
	BadClassName   Rejection = "a class with no name, or one that is not text"
)

var errOnlySpectra = errors.New("the paper's model takes only spectra")

// Classes lists the site's classes, then those that were added.
func (m *Map) Classes() []string { return m.site.Classes }

// AddClass returns the place of a class, whatever its letter case, and adds it
// to the map if it is new. [Map.Site] then returns a copy of the site that lists
// it. Only labels can show such a class: spectra and photos keep the site's own.
func (m *Map) AddClass(name string) (int, error) {
	columns, err := m.columns([]string{name})
	if err != nil {
		return 0, err
	}
	return columns[0], nil
}

// AddNamed is [Map.AddCover] for classes given by name. It adds those that are
// new, unless it rejects the sample.
func (m *Map) AddNamed(at geo.XY, positionSD float64, classes []string, shares []float32) error {
	if len(classes) != len(shares) {
		return WrongLength
	}
	if _, err := m.admitShares(m.labels, at, shares); err != nil {
		return err
	}
	columns, err := m.columns(classes)
	if err != nil {
		return err
	}
	all := make([]float32, len(m.site.Classes))
	for i, column := range columns {
		all[column] = min(1, all[column]+shares[i])
	}
	return m.AddCover(at, positionSD, all)
}

// columns is [Map.AddClass] for all of some names, or none.
func (m *Map) columns(names []string) ([]int, error) {
	if m.labels == nil {
		return nil, errOnlySpectra
	}
	classes := slices.Clip(m.site.Classes)
	var columns []int
	for _, name := range names {
		name = strings.TrimSpace(name)
		i := slices.IndexFunc(classes, func(class string) bool { return strings.EqualFold(class, name) })
		switch {
		case i >= 0:
		case name == "" || !utf8.ValidString(name):
			return nil, BadClassName
		case len(classes) == site.MaxClasses:
			return nil, TooManyClasses
		default:
			i, classes = len(classes), append(classes, name)
		}
		columns = append(columns, i)
	}
	if len(classes) > len(m.site.Classes) {
		m.widen(classes)
	}
	return columns, nil
}

// widen gives the labels more classes, which earlier labels saw none of.
func (m *Map) widen(classes []string) {
	s, l := *m.site, m.labels
	s.Classes, m.site = classes, &s
	l.Sums = spreadOut(l.Sums, everyIndex(l.width), len(classes))
	l.width, l.Added = len(classes), slices.Clip(classes[m.own:])
	c := l.channels[0]
	c.holdShares(len(classes))
	fit := c.fit
	if fit.Spread != nil {
		fit.Spread = slices.Concat(fit.Spread, slices.Repeat([]float32{1}, len(classes)-len(fit.Spread)))
	}
	c.adopt(fit)
}

// spreadOut moves the values in each row of sums to columns of a wider row.
func spreadOut(sums []float64, columns []int, width int) (wide []float64) {
	for row := range slices.Chunk(sums, 2+len(columns)) {
		wide = append(append(wide, row[:2]...), make([]float64, width)...)
		for i, column := range columns {
			wide[len(wide)-width+column] += row[2+i]
		}
	}
	return wide
}

// labelSums lays out another map's labels as this one's are, adding its classes.
func (m *Map) labelSums(s Summaries) (Summaries, error) {
	if len(s.Sums) != len(s.Cells)*(2+m.own+len(s.Added)) {
		return s, errForeign
	}
	added, err := m.columns(s.Added)
	if err != nil {
		return s, err
	}
	return Summaries{Cells: s.Cells, Sums: spreadOut(s.Sums, append(everyIndex(m.own), added...), m.labels.width), Added: m.labels.Added}, nil
}

// witnesses is how many labelled cells it takes to tell how common a class is.
const witnesses = 30

// confine holds the added classes in the labels' estimate near where they were
// seen, while there are few labels. The label that adds a class is not a fair
// draw: regression alone would take the first sight of kelp for a site of it.
func (m *Map) confine(x Moments, cells []int) {
	if x.Width <= m.own || m.labels == nil || len(m.labels.Cells) >= witnesses {
		return
	}
	l, g, reach := m.labels, m.site.Grid, m.patchSize()
	for class := m.own; class < x.Width; class++ {
		var seen []geo.XY
		for row, cell := range l.Cells {
			if l.row(row)[2+class] > 0 {
				seen = append(seen, g.Centre(int(cell)))
			}
		}
		for i, cell := range cells {
			belief := float64(len(l.Cells)) / witnesses
			for _, at := range seen {
				belief = max(belief, math.Exp(-at.Distance(g.Centre(cell))/reach))
			}
			x.Mean[i*x.Width+class] *= float32(belief)
		}
	}
}

// makeRoom widens an estimate of the site's own classes to those of the labels.
// It leaves the added ones the share that the labels give them, and has no say in it.
func makeRoom(x, labels Moments) Moments {
	if x.Width == labels.Width {
		return x
	}
	const unknown = 1e6
	wide := Moments{labels.Width, slices.Clone(labels.Mean), slices.Repeat([]float32{unknown}, len(labels.Mean))}
	for i := range len(x.Mean) / x.Width {
		shares, left := wide.Mean[i*wide.Width:][:wide.Width], float32(1)
		for _, share := range shares[x.Width:] {
			left = max(0, left-share)
		}
		for j := range x.Width {
			shares[j], wide.Variance[i*wide.Width+j] = left*x.Mean[i*x.Width+j], x.Variance[i*x.Width+j]
		}
	}
	return wide
}
