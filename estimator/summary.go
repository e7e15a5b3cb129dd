package estimator

import (
	"math"
	"slices"
)

// Kind is what a [Summary] is of. The numbers are part of the survey file and of the link.
type Kind uint8

// Spectra give two kinds: the cover unmixed from them, and their features. The
// paper's model has only the second.
const (
	OfSpectra Kind = iota
	OfLabels
	OfPhotos
	OfVisits // photos with no cover
	OfFeatures
	kinds
)

// Summary is one survey's samples of one kind in one cell, as others are told of them.
type Summary struct {
	Kind Kind `json:"kind"`
	Cell int  `json:"cell"`
	// Weight is Σw, where w is the trust placed in a sample, and Samples is
	// (Σw)²/Σw². A weight of 0 withdraws the cell.
	Weight  float64 `json:"weight"`
	Samples float64 `json:"samples,omitzero"`
	// Values are the mean shares or features. Labels may stop short of the last classes.
	Values []float64 `json:"values,omitempty"`
	// The samples' mean offset from the middle of the cell, in cells.
	East  float64 `json:"east,omitzero"`
	North float64 `json:"north,omitzero"`
}

// part is where a ledger's rows hold one kind of summary.
type part struct {
	*ledger
	first, count int
	// rider is set if the row's weight and offset are another kind's.
	rider bool
}

// part returns one with no ledger if the map has no such samples.
func (m *Map) part(k Kind) part {
	switch {
	case k == OfLabels && m.labels != nil:
		return part{ledger: m.labels, count: m.labels.width}
	case k == OfPhotos:
		return part{ledger: m.photos, count: m.own}
	case k == OfVisits:
		return part{ledger: m.visits}
	case m.spectra == nil:
	case k == OfSpectra && m.spectra.placed:
		return part{ledger: m.spectra, first: m.codec.Encoder.Out, count: m.own}
	case k == OfFeatures:
		return part{ledger: m.spectra, count: m.codec.Encoder.Out, rider: m.spectra.placed}
	}
	return part{}
}

// ledger is the place in [Ledgers] of the rows that hold a kind.
func (k Kind) ledger() int { return int(k % OfFeatures) }

// summary reads a row, which may be empty or predate some classes.
func (p part) summary(k Kind, cell int, row []float64) Summary {
	s := Summary{Kind: k, Cell: cell}
	if len(row) == 0 || row[0] == 0 {
		return s
	}
	s.Weight, s.Samples = row[0], row[0]*row[0]/row[1]
	for _, sum := range row[2+p.first : min(len(row), 2+p.first+p.count)] {
		s.Values = append(s.Values, sum/row[0])
	}
	if p.placed && !p.rider {
		s.East, s.North = row[len(row)-2]/row[0], row[len(row)-1]/row[0]
	}
	return s
}

// add undoes summary.
func (p part) add(row []float64, s Summary) {
	for j, v := range s.Values {
		row[2+p.first+j] += s.Weight * v
	}
	if p.rider || s.Weight == 0 {
		return
	}
	row[0] += s.Weight
	row[1] += s.Weight * s.Weight / s.Samples
	if p.placed {
		row[len(row)-2] += s.Weight * s.East
		row[len(row)-1] += s.Weight * s.North
	}
}

// suits reports that a summary could be of this map's site and model, if its
// origin has added some classes.
func (m *Map) suits(s Summary, added int) bool {
	p := m.part(s.Kind)
	if p.ledger == nil || s.Cell < 0 || s.Cell >= len(m.site.Mapped) || !m.site.Mapped[s.Cell] {
		return false
	}
	fits := len(s.Values) == p.count
	if s.Kind == OfLabels {
		fits = len(s.Values) >= m.own && len(s.Values) <= m.own+added
	}
	wild := func(v float64) bool { return !(math.Abs(v) < 1e12) }
	return s.Weight == 0 && s.Values == nil || fits && s.Weight > 0 && s.Samples > 0 &&
		!slices.ContainsFunc(s.Values, wild) && !slices.ContainsFunc([]float64{s.Weight, s.Samples, s.East, s.North}, wild)
}

// find returns a cell's row, or nil.
func (l *ledger) find(cell int) []float64 {
	if i, ok := l.rowOf[int32(cell)]; ok {
		return l.row(int(i))
	}
	return nil
}

// remove takes out a cell's row. A process cannot forget, so each starts afresh.
func (l *ledger) remove(cell int) {
	at, ok := l.rowOf[int32(cell)]
	if !ok {
		return
	}
	i, stride := int(at), l.width+2
	l.Cells, l.Sums = slices.Delete(l.Cells, i, i+1), slices.Delete(l.Sums, i*stride, (i+1)*stride)
	delete(l.rowOf, int32(cell))
	for ; i < len(l.Cells); i++ {
		l.rowOf[l.Cells[i]] = int32(i)
	}
	for _, c := range l.channels {
		c.adopt(c.fit)
	}
}
