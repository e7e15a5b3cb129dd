package node_test

import (
	"os"
	"path/filepath"
	"testing"

	"reefnode/node"
	"reefnode/node/survey"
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
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, first), []byte("damaged"), 0o600))
	if err := (&node.Options{Site: site}).UseFolder(dir); err == nil {
		t.Error("a damaged survey is passed over")
	}
}
