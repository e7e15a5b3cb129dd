package node_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// The file is a tablet's, which has heard all of format-2.db.
func TestFormat2sLinkRecordsOpen(t *testing.T) {
	tablet, vehicle := must(survey.Open("../testdata/format-2-link.db")), must(survey.Open("../testdata/format-2.db"))
	defer tablet.Close()
	defer vehicle.Close()
	kinds := map[string]bool{}
	must(0, tablet.Replay(0, func(r survey.Record) error { kinds[fmt.Sprintf("%T", r.Body)] = true; return nil }))
	for _, kind := range []string{"Label", "Undo", "Class", "Heard", "Joined", "Alarm", "Order", "Swim", "Refit"} {
		if !kinds["*survey."+kind] {
			t.Errorf("it has no %s", kind)
		}
	}
	s, _, err := node.SiteOf(tablet)
	must(0, err)
	w, m, err := node.Restore(s, tablet)
	must(0, err)
	if m.Labels != 1 || m.Joins != 1 || len(m.Alarms) != 1 || m.Alarms[0].Event != loop.BatteryLow || m.Alarms[0].Name != "sub" ||
		w.Labels()[0].Shares["kelp"] != 0.75 || w.Map.Site().Classes[3] != "kelp" || m.Look != nil {
		t.Errorf("it remembers %+v", m)
	}
	if got := w.Origins(); !slices.Equal(got, []node.Source{{Origin: 3, Raw: true, Cells: 1, Samples: 1}, {Origin: 2, Cells: 9, Samples: 40}}) {
		t.Errorf("its map is of %v", got)
	}
	raw, _, err := node.Restore(s, vehicle)
	must(0, err)
	must(0, w.Merge(raw))
	if got := w.Origins(); len(got) != 1 || math.Abs(got[0].Samples-41) > 0.01 {
		t.Errorf("merged, it is of %v", got)
	}
}
