package node_test

import (
	"os"
	"testing"

	"reefnode/node"
	"reefnode/node/survey"
)

func TestOnlyAVehicleThatTheNodeMayStillHaveIsRescued(t *testing.T) {
	steering, released := &survey.PhaseChange{Phase: survey.Steering}, &survey.PhaseChange{Phase: survey.Released}
	for name, c := range map[string]struct {
		log  []survey.Body
		want bool
	}{
		"steering":              {[]survey.Body{steering}, true},
		"released":              {[]survey.Body{steering, &survey.Waypoint{}, released}, false},
		"a start that was lost": {[]survey.Body{released, &survey.Waypoint{}}, true},
		"finished":              {[]survey.Body{steering, &survey.PhaseChange{Phase: survey.Finished}}, false},
	} {
		f := newCard(t).File
		for _, b := range c.log {
			must(0, f.Append([]survey.Record{{Body: b}}))
		}
		must(0, f.Close())
		file := must(os.ReadFile(f.Path()))
		clear(file[:2048])
		must(0, os.WriteFile(f.Path(), file, 0o600))
		if node.Rescues(node.Options{Survey: f.Path()}) != c.want || node.Rescues(node.Options{Survey: f.Path(), Passive: true}) {
			t.Errorf("%s: want %v", name, c.want)
		}
		must(0, os.WriteFile(f.Path(), nil, 0o600))
		if node.Rescues(node.Options{Survey: f.Path()}) {
			t.Error("an empty file with no budget is")
		}
	}
}
