package node_test

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reefnode/node"
	"reefnode/node/survey"
	"reefnode/report"
	"reefnode/site"
)

// labelled writes a survey of an origin, with a label of coral in each of some mapped cells.
func labelled(t *testing.T, sitePath string, origin uint64, cells ...int) string {
	s, siteFile, err := site.Open(sitePath)
	must(0, err)
	path := filepath.Join(t.TempDir(), "labels.db")
	f := must(survey.Create(path, survey.Header{Origin: origin, Mission: survey.DefaultMission()}, siteFile))
	defer f.Close()
	for _, i := range cells {
		at := s.Grid.Unproject(s.Grid.Centre(s.MappedCells()[i]))
		must(0, f.Append([]survey.Record{{Body: &survey.Label{At: at, Shares: map[string]float32{"coral": 0.5, "rubble": 0.5}}}}))
	}
	return path
}

// begunFrom runs a tablet that stops at once, and returns its options.
func begunFrom(t *testing.T, sitePath string, earlier ...string) node.Options {
	o := node.Options{Site: sitePath, Survey: filepath.Join(t.TempDir(), "next.db"), From: earlier, Mission: survey.DefaultMission(), Log: slog.New(slog.DiscardHandler)}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	must(node.Run(stopped, o))
	return o
}

func export(t *testing.T, paths ...string) (*report.Summary, error) {
	return report.Export(t.Context(), paths, report.Classifier{}, report.Output{Dir: t.TempDir()})
}

func TestASurveyBegunFromAnotherResumesWithoutIt(t *testing.T) {
	sitePath := scene(t, 4).Site
	earlier := labelled(t, sitePath, 7, 1, 1, 2)
	o := begunFrom(t, sitePath, earlier, earlier)
	if both := must(export(t, o.Survey, earlier)); both.Samples != 3 || both.Summarised != nil || len(both.Totals) != 4 {
		t.Errorf("both days give %+v", both)
	}
	must(0, os.Remove(earlier))
	worker, _, err := node.Preview(o)
	if must(0, err); !slices.Contains(worker.Origins(), node.Source{Origin: 7, Cells: 2, Samples: 3}) || !slices.Contains(worker.Map.Site().Classes, "rubble") {
		t.Errorf("it holds %+v", worker.Origins())
	}
	o.Survey, o.From = labelled(t, sitePath, 8, 1), []string{o.Survey}
	if _, _, err := node.Preview(o); err == nil || !strings.Contains(err.Error(), "cannot take that --from") {
		t.Errorf("a survey under way was given an earlier one: %v", err)
	}
}

func TestCopiesOfOneSurveyLoseNothingUnsaid(t *testing.T) {
	sitePath := scene(t, 4).Site
	early, late, forked := labelled(t, sitePath, 7, 1), labelled(t, sitePath, 7, 1, 1, 1, 2, 3, 4), labelled(t, sitePath, 7, 1, 5)
	afterEarly, afterLate := begunFrom(t, sitePath, early).Survey, begunFrom(t, sitePath, late).Survey
	for name, paths := range map[string][]string{"raw": {early, late}, "summaries": {afterEarly, afterLate}, "summaries, reversed": {afterLate, afterEarly}} {
		s := must(export(t, paths...))
		for _, part := range s.Summarised {
			s.Samples += part.Samples
		}
		if s.Samples != 6 {
			t.Errorf("%s: %d samples", name, s.Samples)
		}
	}
	if s := must(export(t, early, afterLate)); s.Surveys[0].HeardOf != 6 {
		t.Errorf("an early copy passes as %+v", s.Surveys[0])
	}
	if _, err := export(t, late, forked); err == nil || !strings.Contains(err.Error(), "went on apart") {
		t.Errorf("got %v", err)
	}
}
