package node_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
)

// cutShort leaves only a survey's first batch, as a crash after it would have.
func cutShort(path string) {
	db := must(bolt.Open(path, 0o666, nil))
	defer db.Close()
	must(0, db.Update(func(tx *bolt.Tx) error {
		log := tx.Bucket([]byte("log"))
		c := log.Cursor()
		c.First()
		second, _ := c.Next()
		records := binary.BigEndian.Uint64(second[8:])
		for key, _ := c.Last(); binary.BigEndian.Uint64(key[8:]) >= records; key, _ = c.Last() {
			must(0, c.Delete())
		}
		return log.SetSequence(records)
	}))
}

func TestASurveyOfFormat1IsResumed(t *testing.T) {
	t.Parallel()
	o := node.Options{Site: "../testdata/format-1.site", Survey: filepath.Join(t.TempDir(), "dive.db"), Mission: survey.DefaultMission()}
	must(0, os.WriteFile(o.Survey, must(os.ReadFile("../testdata/format-1.db")), 0o666))
	cutShort(o.Survey)
	worker, memory, err := node.Preview(o)
	must(0, err)
	if m := worker.Mission(); memory.Phase != survey.Steering || m.Reserve != 20 || m.Drift != 2 || m.SensorTimeout == 0 || m.Validate() != nil {
		t.Fatalf("it is %s, with %+v", memory.Phase, m)
	}
	// The command that began it names no planner, and that default has changed.
	o.Mission = worker.Mission()
	o.Mission.Planner = survey.DefaultMission().Planner

	s := worker.Map.Site()
	w := (&sim.World{Site: s}).LaunchIn(sim.Conditions{}, memory.Pose.At, 1)
	w.Vehicle.Step(memory.Pose.Boot)
	end := memory
	for _, r := range afloat(t.Context(), t, w, o, (*node.Worker).Do, func() {})[memory.Records:] {
		end.Apply(r)
	}
	file := must(survey.Open(o.Survey))
	defer file.Close()
	if end.EndReason() != loop.DistanceSpent || end.Pose.Distance > 255 || end.Samples != memory.Samples || file.Format != survey.Format {
		t.Errorf("from %.0f m it ended at %.0f m in format %d: %s", memory.Pose.Distance, end.Pose.Distance, file.Format, end.EndReason())
	}
}

func TestACommandInASurveyIsNotRunOnItsOwnWord(t *testing.T) {
	o := node.Options{Site: "../testdata/format-1.site", Survey: filepath.Join(t.TempDir(), "dive.db"), Mission: survey.DefaultMission()}
	begun := o.Mission
	begun.Distance, begun.Planner = 100, "exec:my-planner"
	must(0, must(survey.Create(o.Survey, survey.Header{Mission: begun}, must(os.ReadFile(o.Site)))).Close())
	if _, _, err := node.Preview(o); err == nil || !strings.Contains(err.Error(), "only if the command line repeats it") {
		t.Errorf("got %v", err)
	}
	o.Mission.Planner = begun.Planner
	if _, _, err := node.Preview(o); err != nil {
		t.Error(err)
	}
}
