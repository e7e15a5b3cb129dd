package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"reefnode/estimator"
	"reefnode/models/classify"
	"reefnode/site"
	"reefnode/site/geo"
	"reefnode/site/table"
)

// live is the classifier that is the estimator's own map.
const live = "gpr"

// readLabels gives a site that has no classes those of the labels.
func (t Tables) readLabels(s *site.Site) (*table.Samples, error) {
	t.Classes, t.NewClasses = s.Classes, true
	labels, err := table.ReadLabels(t.Labels, t.Options)
	if err != nil {
		return nil, err
	}
	if n := len(labels.Classes); n < 2 || n > site.MaxClasses {
		return nil, fmt.Errorf("%s: it names %d classes, and a map needs from 2 to %d", t.Labels, n, site.MaxClasses)
	}
	if len(s.Classes) < 2 {
		s.Classes = labels.Classes
	}
	return labels, nil
}

// addLabels puts labels in the map, and notes all that is amiss with them.
func (t Tables) addLabels(r *Result, rows *table.Samples) ([]Sample, []classify.Label, error) {
	own := len(r.Map.Classes())
	if !slices.ContainsFunc(rows.Values, func(shares []float32) bool { return slices.Max(shares[:own]) > 0 }) && rows.Values != nil {
		return nil, nil, fmt.Errorf("%s: line %d, and every line after: its labels (%.200s) are not the site's classes (%.200s)",
			t.Labels, rows.Lines[0], strings.Join(rows.Classes[own:], ", "), strings.Join(rows.Classes[:own], ", "))
	}
	for _, class := range rows.Classes {
		if _, err := r.Map.AddClass(class); err != nil {
			return nil, nil, fmt.Errorf("%s: it has %w", t.Labels, err)
		}
	}
	var labels []classify.Label
	lines, row, earlier := make([][]int, len(rows.Classes)), 0, len(r.Rejections)
	taken, err := t.add(r, t.Labels, rows, func(at geo.XY, sd float64, shares []float32) error {
		line := rows.Lines[row]
		row++
		if err := r.Map.AddCover(at, sd, shares); err != nil {
			return err
		}
		labels = append(labels, classify.Label{At: at, Shares: shares, PositionSD: sd})
		for class, share := range shares {
			if share > 0 {
				lines[class] = append(lines[class], line)
			}
		}
		return nil
	})
	file, left := filepath.Base(t.Labels), map[string][]int{}
	for _, x := range r.Rejections[earlier:] {
		left[x.Reason] = append(left[x.Reason], x.Line)
	}
	for _, reason := range slices.Sorted(maps.Keys(left)) {
		r.note("%s: left out, %s: %s.", file, reason, table.ListLines(left[reason]))
	}
	for class, name := range rows.Classes {
		switch found := lines[class]; {
		case found == nil:
			r.note("%s: no label in the map is of class %q.", file, name)
		case class >= own:
			r.note("%s: %q is not one of the site's classes, and was added: %s.", file, name, table.ListLines(found))
		}
		if len(lines[class]) == 1 {
			r.note("%s: class %q has only one label (line %d). It is mapped, but cannot be learnt once that is held out: its F1 is 0.", file, name, lines[class][0])
		}
	}
	return taken, labels, err
}

func (r *Result) note(format string, args ...any) {
	r.Summary.Notes = append(r.Summary.Notes, fmt.Sprintf(format, args...))
}

// classify runs the classifier on the labels, and on the photos too if it was
// asked for. The live map has those in a channel of their own.
func (t Tables) classify(ctx context.Context, r *Result, labels []classify.Label, photos []Sample) error {
	c, s := t.Classifying, r.Map.Site()
	if t.Spectra != "" || photos != nil {
		c.Name = cmp.Or(c.Name, live)
	}
	if c.Name = cmp.Or(c.Name, estimator.Classifiers[0]); c.Name != live {
		for _, photo := range photos {
			shares := make([]float32, len(s.Classes))
			copy(shares, photo.Values)
			labels = append(labels, classify.Label{At: s.Grid.Project(photo.At), Shares: shares})
		}
	}
	if labels == nil {
		return nil
	}
	return c.classify(ctx, r, labels)
}

// evened reports whether a classifier evens out its classes. Its shares then
// overstate the rare ones, and do not add up to areas.
func evened(classifier string) bool {
	return slices.Contains([]string{"gpc", "bnn", "svm"}, classifier)
}
