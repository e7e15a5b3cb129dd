package console

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"reefnode/estimator"
)

const (
	// rest is how many times longer the painter rests than it works, so that all
	// browsers together have it for a fifth of the time at most.
	rest = 4
	// keepFor is how long a copy is painted from before the map is asked for again.
	keepFor = time.Second
	// lendWithin is how long a request waits for the map's owner, which may be planning.
	lendWithin = time.Second
	// forgetAfter is how long the copy's memory outlasts the last request.
	forgetAfter = 30 * time.Second
	keptSheets  = 4
	// batch is how many cells are predicted at once, which bounds the scratch memory.
	batch = 4096
)

// MapWanted gives a function while a browser waits for the map. Whoever owns the
// map calls it at once; it only copies the summaries.
func (c *Console) MapWanted() <-chan func(*estimator.Map) {
	if c == nil {
		return nil
	}
	return c.painter.wanted
}

// painter predicts cover from its own copy of the map, for one request at a time.
type painter struct {
	wanted chan func(*estimator.Map)
	turn   chan struct{} // whoever has filled it owns the rest
	forget *time.Timer

	copy      *estimator.Map
	contents  contents
	copied    time.Time
	edition   int // rises when the contents change
	sheets    []sheet
	restUntil time.Time
}

// contents is all that a map is a function of, besides its site and model.
type contents struct {
	ledgers estimator.Ledgers
	tuning  estimator.Tuning
	classes []string
}

// sheet is the cover in a window.
type sheet struct {
	window
	estimator.Moments
	rows    []int // of each pixel in the moments, or -1 where nothing is mapped
	classes []string
	sampled int // cells
	edition int
	copied  time.Time
}

func newPainter() *painter {
	p := &painter{wanted: make(chan func(*estimator.Map)), turn: make(chan struct{}, 1)}
	p.forget = time.AfterFunc(forgetAfter, func() {
		p.turn <- struct{}{}
		p.copy, p.contents, p.sheets = nil, contents{}, nil
		<-p.turn
	})
	return p
}

// paint returns the cover in a window, when the painter has had its rest.
func (p *painter) paint(ctx context.Context, w window) (sheet, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { p.forget.Reset(forgetAfter); <-p.turn }()
	case <-ctx.Done():
		return sheet{}, ctx.Err()
	}
	// While it rests, what it has is good enough.
	if p.copy == nil || time.Since(p.copied) > keepFor && time.Now().After(p.restUntil) {
		if err := p.borrow(); err != nil {
			return sheet{}, err
		}
	}
	if i := slices.IndexFunc(p.sheets, func(s sheet) bool { return s.window == w }); i >= 0 {
		p.sheets[i].copied = p.copied
		return p.sheets[i], nil
	}
	select {
	case <-time.After(time.Until(p.restUntil)):
	case <-ctx.Done():
		return sheet{}, ctx.Err()
	}
	began := time.Now()
	s := p.predict(w)
	p.sheets, p.restUntil = append(last(p.sheets, keptSheets-1), s), time.Now().Add(rest*time.Since(began))
	return s, nil
}

// copyOf is all that is done on the goroutine of the map's owner.
func copyOf(m *estimator.Map) (*estimator.Map, contents) {
	return m.Fresh(), contents{m.Ledgers().Clone(), m.Tuning(), m.Site().Classes}
}

// borrow brings the copy up to date, if the map's owner is free.
func (p *painter) borrow() error {
	var fresh *estimator.Map
	var now contents
	lent := make(chan struct{})
	select {
	case p.wanted <- func(m *estimator.Map) {
		defer close(lent)
		fresh, now = copyOf(m)
	}:
		<-lent
	case <-time.After(lendWithin):
		if p.copy == nil {
			return errors.New("the map is busy")
		}
		return nil
	}
	if p.copied = time.Now(); p.copy != nil && reflect.DeepEqual(now, p.contents) {
		return nil
	}
	if err := fresh.MergeAll(now.ledgers); err != nil {
		return err
	}
	fresh.Adopt(now.tuning)
	p.copy, p.contents, p.sheets = fresh, now, nil
	p.edition++
	return nil
}

func (p *painter) predict(w window) sheet {
	site := p.copy.Site()
	s := sheet{window: w, classes: site.Classes, sampled: p.copy.Sampled(), edition: p.edition, copied: p.copied}
	var cells []int
	for _, cell := range w.cells(site.Grid) {
		row := -1
		if site.Mapped[cell] {
			row, cells = len(cells), append(cells, cell)
		}
		s.rows = append(s.rows, row)
	}
	for some := range slices.Chunk(cells, batch) {
		cover := p.copy.Cover(some)
		s.Width, s.Mean, s.Variance = cover.Width, append(s.Mean, cover.Mean...), append(s.Variance, cover.Variance...)
	}
	return s
}

// at returns a pixel's shares and their variances, or nil if it is not mapped.
func (s sheet) at(pixel int) (shares, variances []float32) {
	row := s.rows[pixel]
	if row < 0 {
		return nil, nil
	}
	return s.Mean[row*s.Width:][:s.Width], s.Variance[row*s.Width:][:s.Width]
}
