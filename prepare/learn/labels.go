package learn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"reefnode/models/classify"
	"reefnode/site"
	"reefnode/site/table"
)

// readLabels places the labels on the site, and warns of any that cannot be used or scored.
func (e *experiment) readLabels() error {
	rows, err := table.ReadLabels(e.Labels, e.Table)
	if err != nil {
		return err
	}
	s := e.scene.site
	if s.Classes = rows.Classes; len(s.Classes) < 2 || len(s.Classes) > site.MaxClasses {
		return fmt.Errorf("%s: it names %d classes, and a comparison needs from 2 to %d", e.Labels, len(s.Classes), site.MaxClasses)
	}
	labelled, lost, byClass := *s, map[string][]int{}, make([][]int, len(s.Classes))
	e.labelled, labelled.Mapped = &labelled, make([]bool, len(s.Mapped))
	for _, skip := range rows.Skipped {
		lost[skip.Reason.Error()] = append(lost[skip.Reason.Error()], skip.Line)
	}
	const outside = "outside the mapped area"
	for i, position := range rows.Positions {
		at := s.Grid.Project(position)
		cell, mapped := s.MappedCell(at)
		if !mapped {
			lost[outside] = append(lost[outside], rows.Lines[i])
			continue
		}
		class := classify.Greatest(rows.Values[i])
		labelled.Mapped[cell], byClass[class] = true, append(byClass[class], rows.Lines[i])
		e.labels = append(e.labels, classify.Label{At: at, Shares: rows.Values[i]})
	}
	if len(e.labels) < 2*e.Folds {
		return fmt.Errorf("%s: only %d labels are on the mapped area, too few for %d folds; %d are outside it", e.Labels, len(e.labels), e.Folds, len(lost[outside]))
	}
	for _, note := range rows.Notes {
		e.scene.warn("%s", note)
	}
	for _, reason := range slices.Sorted(maps.Keys(lost)) {
		e.scene.warn("left out, %s: %s", reason, table.ListLines(lost[reason]))
	}
	for class, at := range byClass {
		if len(at) == 1 {
			e.scene.warn("%s has one example, so it cannot be both learnt and tested: line %d", s.Classes[class], at[0])
		}
	}
	e.Block = cmp.Or(e.Block, classify.BlockSize(s.Grid, e.labels))
	return nil
}
