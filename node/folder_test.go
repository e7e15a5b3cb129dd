package node_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"reefnode/estimator"
	"reefnode/node"
	"reefnode/node/survey"
	sitefile "reefnode/site"
)

func TestAFolderGivesTheSurveyToGoOnWith(t *testing.T) {
	const site, first = "../testdata/format-2.site", "survey-0001-aaaaaa.db"
	for name, c := range map[string]struct {
		phase      survey.Phase
		site, boot string
		distance   float64
		want       string
	}{
		"a crash":                 {survey.Steering, site, "aaaaaa", 100, first},
		"a power cut in mid-dive": {survey.Recovering, site, "bbbbbb", 100, first},
		"a restart under a pilot": {survey.Released, site, "aaaaaa", 100, first},
		"never used":              {survey.Standby, site, "bbbbbb", 100, first},
		"finished":                {survey.Finished, site, "aaaaaa", 100, "survey-0002-aaaaaa.db"},
		"the day after":           {survey.Released, site, "bbbbbb", 100, "survey-0002-bbbbbb.db"},
		"another budget":          {survey.Released, site, "aaaaaa", 200, "survey-0002-aaaaaa.db"},
		"another site":            {survey.Released, "../testdata/format-1.site", "aaaaaa", 100, "survey-0002-aaaaaa.db"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, o := t.TempDir(), node.Options{Site: site, Mission: within(100)}
			if must(0, node.UseFolderIn(&o, dir, "aaaaaa")); filepath.Base(o.Survey) != first || o.FreshArming {
				t.Fatalf("an empty folder gives %s", o.Survey)
			}
			f := must(survey.Create(o.Survey, survey.Header{Mission: o.Mission}, must(os.ReadFile(site))))
			must(0, f.Append([]survey.Record{{Body: &survey.PhaseChange{Phase: c.phase}}}))
			must(0, f.Close())
			o.Site, o.Mission.Distance = c.site, c.distance
			if must(0, node.UseFolderIn(&o, dir, c.boot)); filepath.Base(o.Survey) != c.want || o.FreshArming != (c.want != first) {
				t.Errorf("it gives %s, and waits for a fresh arming: %v", o.Survey, o.FreshArming)
			}
		})
	}
}

func TestAFolderTakesUpANewFromAndLeavesOldNewsBehind(t *testing.T) {
	const site = "../testdata/format-2.site"
	siteFile := must(os.ReadFile(site))
	create := func(path string, origin uint64, bodies ...survey.Body) {
		f := must(survey.Create(path, survey.Header{Origin: origin, Mission: within(100)}, siteFile))
		for _, b := range bodies {
			must(0, f.Append([]survey.Record{{Body: b}}))
		}
		must(0, f.Close())
	}
	monday := filepath.Join(t.TempDir(), "monday.db")
	create(monday, 7)
	s, _, _ := sitefile.Open(site)
	heard := &survey.Heard{Origin: 7, Revision: 1, Summaries: []estimator.Summary{{Kind: estimator.OfLabels, Cell: slices.Index(s.Mapped, true)}}}
	for name, c := range map[string]struct {
		begun   survey.Body
		from    []string
		boot    string
		resumes bool
	}{
		"a new --from":                {&survey.Joined{}, []string{monday}, "aaaaaa", false},
		"the same --from":             {heard, []string{monday}, "aaaaaa", true},
		"one that has gone":           {heard, []string{monday + ".gone"}, "aaaaaa", true},
		"a new --from in mid-dive":    {&survey.PhaseChange{Phase: survey.Steering}, []string{monday}, "bbbbbb", true},
		"a link that carried nothing": {&survey.Joined{}, nil, "bbbbbb", true},
		"yesterday's fleet":           {heard, nil, "bbbbbb", false},
	} {
		dir := t.TempDir()
		first := filepath.Join(dir, "survey-0001-aaaaaa.db")
		create(first, 1, c.begun)
		o := node.Options{Site: site, Mission: within(100), From: c.from}
		must(0, node.UseFolderIn(&o, dir, c.boot))
		if _, _, err := node.Preview(o); err != nil || (o.Survey == first) != c.resumes {
			t.Errorf("%s: it gives %s: %v", name, o.Survey, err)
		}
	}
}
