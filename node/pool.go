package node

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"reefnode/estimator"
	"reefnode/node/link"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// learn puts a label, a class or a peer's summaries in the map. The loop and the
// link have vetted them, and what the map refuses even so is left out.
func (w *Worker) learn(body survey.Body) {
	switch b := body.(type) {
	case *survey.Label:
		w.labels = append(w.labels, b)
		w.addLabel(b)
	case *survey.Undo:
		if n := len(w.labels); n > 0 {
			w.labels = w.labels[:n-1]
			_ = w.remake(nil, w.pool.Own()) // they are its own
		}
	case *survey.Class:
		_, _ = w.Map.AddClass(b.Name)
	case *survey.Heard:
		if b.Origin == w.Origin || slices.Contains(w.merged, b.Origin) {
			return
		}
		_ = w.pool.Name(b.Origin, b.Classes)
		for _, s := range b.Summaries {
			_ = w.pool.Replace(estimator.Heard{Origin: b.Origin, Revision: b.Revision, Summary: s})
		}
	}
}

// follow adopts another member's refit, unless the map's own was to many more
// cells, or theirs is so wild that no map can be solved with it.
func (w *Worker) follow(theirs estimator.Tuning) loop.Event {
	own := w.Map.Tuning()
	if 5*theirs.Cells < 4*own.Cells {
		return nil
	}
	if w.Map.Adopt(theirs); math.IsNaN(w.Map.Uncertainty()) {
		w.Map.Adopt(own)
		return nil
	}
	return loop.Refitted{Tuning: w.Map.Tuning()}
}

func (w *Worker) addLabel(l *survey.Label) {
	at, classes := w.Map.Site().Grid.Project(l.At), slices.Sorted(maps.Keys(l.Shares))
	shares := make([]float32, len(classes))
	for i, class := range classes {
		shares[i] = l.Shares[class]
	}
	_ = w.pool.Add(estimator.OfLabels, at, func() error { return w.Map.AddNamed(at, l.PositionSD, classes, shares) })
}

// remake makes the map again from some raw samples' sums, and the labels that stand.
func (w *Worker) remake(forget []uint64, own ...estimator.Ledgers) error {
	for i := range own {
		own[i] = unlabelled(own[i])
	}
	err := w.pool.Reset(forget, own...)
	for i := 0; i < len(w.labels) && err == nil; i++ {
		w.addLabel(w.labels[i])
	}
	return err
}

// unlabelled leaves out the labels, which are kept one by one so that they can be undone.
func unlabelled(all estimator.Ledgers) estimator.Ledgers {
	all[estimator.OfLabels] = estimator.Summaries{}
	return all
}

// Labels lists the labels that have not been undone. The caller must not change it.
func (w *Worker) Labels() []*survey.Label { return w.labels }

// Own is [estimator.Map.Ledgers] without other surveys' summaries.
func (w *Worker) Own() estimator.Ledgers { return w.pool.Own() }

// Heard returns what the map holds of other surveys' summaries, as records.
func (w *Worker) Heard() (records []*survey.Heard) {
	named := w.pool.Named()
	for _, origin := range slices.Sorted(maps.Keys(named)) {
		records = append(records, &survey.Heard{Origin: origin, Classes: named[origin]})
	}
	all := w.pool.Heard()
	slices.SortStableFunc(all, func(a, b estimator.Heard) int {
		return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Revision, b.Revision))
	})
	var last *survey.Heard
	for _, h := range all {
		if last == nil || last.Origin != h.Origin || last.Revision != h.Revision {
			last = &survey.Heard{Origin: h.Origin, Revision: h.Revision}
			records = append(records, last)
		}
		last.Summaries = append(last.Summaries, h.Summary)
	}
	return records
}

// AsHeard returns all that a restored survey knows, as records for another to begin
// with. Its own summaries are exact, and replace any that it sent over a link.
func (w *Worker) AsHeard() []*survey.Heard {
	// No process gets so far as this lap, and a later copy of the file has more records.
	last := link.Revision(w.joins, 1<<15, 0) + w.records
	return append(w.Heard(), &survey.Heard{Origin: w.Origin, Revision: last, Classes: w.pool.Added(), Summaries: w.pool.Summaries()})
}

// Merge adds all that another survey of the site knows, and leaves that one as it
// was. Raw samples replace summaries of them, so that nothing counts twice.
func (w *Worker) Merge(other *Worker) error {
	raw := append([]uint64{other.Origin}, other.merged...)
	if slices.ContainsFunc(raw, func(origin uint64) bool { return origin == w.Origin || slices.Contains(w.merged, origin) }) {
		return errors.New("the map already holds this survey's samples")
	}
	for _, class := range other.pool.Added() {
		if _, err := w.Map.AddClass(class); err != nil {
			return err
		}
	}
	w.labels, w.merged = append(slices.Clip(w.labels), other.labels...), append(w.merged, raw...)
	if err := w.remake(raw, w.pool.Own(), other.pool.Own()); err != nil {
		return err
	}
	for _, h := range other.Heard() {
		w.learn(h)
	}
	return nil
}

// Source is one survey's part in a map.
type Source struct {
	Origin uint64
	// Raw says that the map has its samples, and not only summaries. All such
	// surveys are counted together, under the worker's own origin.
	Raw   bool
	Cells int // once for each kind of sample
	// Samples is the effective number. A link rounds a cell's beyond 128.
	Samples float64
}

// Origins lists the surveys that the map is made of, the worker's own first.
func (w *Worker) Origins() []Source {
	sources := []Source{{Origin: w.Origin, Raw: true}}
	count := func(summaries []estimator.Summary) {
		for _, s := range summaries {
			if source := &sources[len(sources)-1]; s.Weight > 0 && (s.Kind != estimator.OfFeatures || w.mission.Model == "paper") {
				source.Cells, source.Samples = source.Cells+1, source.Samples+s.Samples
			}
		}
	}
	count(w.pool.Summaries())
	for _, h := range w.Heard() {
		if h.Summaries != nil && h.Origin != sources[len(sources)-1].Origin {
			sources = append(sources, Source{Origin: h.Origin})
		}
		count(h.Summaries)
	}
	return sources
}
