package node_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// card has room for only so many more records.
type card struct {
	*survey.File
	room int
}

func (c *card) Append(records []survey.Record) error {
	if len(records) > c.room {
		return syscall.ENOSPC
	}
	c.room -= len(records)
	return c.File.Append(records)
}

func newCard(t *testing.T) *card {
	header := survey.Header{Simulated: true, Mission: within(100)}
	return &card{File: must(survey.Create(filepath.Join(t.TempDir(), "dive.db"), header, must(os.ReadFile("../testdata/format-2.site"))))}
}

func recall(f *survey.File) (m loop.Memory) {
	must(0, f.Replay(0, func(r survey.Record) error { m.Apply(r); return nil }))
	return m
}

func TestALongFullDiskLeavesACountedGapAndEveryRareRecord(t *testing.T) {
	c := newCard(t)
	defer c.Close()
	r := node.NewRecorder(c)
	const records = 30_000
	for i := range records {
		record := survey.Record{Time: time.Duration(i) * time.Second / 10, Body: &survey.Sample{Spectrum: []float32{1}}}
		if i%100 == 0 {
			record.Body = &survey.Mark{Half: float64(i)}
		}
		if i == 25_000 {
			c.room = 3000 // less than the backlog
		}
		if r.Keep(record); r.Due(record.Time) && i%500 == 0 {
			r.Commit(record.Time)
		}
	}
	if r.Failure() == nil || r.Committed() != 3000 || c.Unwritten() == nil {
		t.Fatalf("%d were committed: %v", r.Committed(), r.Failure())
	}
	c.room = records
	err, m := r.Close(), recall(c.File)
	lost := m.Skipped[survey.NotRecorded]
	if m.Records != records || len(m.Marks) != 300 || lost < 5000 || lost != r.Lost() || m.Samples+lost != records-300 || c.Unwritten() != nil {
		t.Errorf("of %d records, %d are samples, %d marks and %d lost", m.Records, m.Samples, len(m.Marks), lost)
	}
	if err == nil || !strings.Contains(c.Loss(m.Skipped), "has a gap") {
		t.Errorf("it closes with %v, and says %q", err, c.Loss(m.Skipped))
	}
}

func TestARestartLearnsThePhaseThatWasNeverWritten(t *testing.T) {
	c := newCard(t)
	c.room = 1
	r := node.NewRecorder(c)
	for _, b := range []survey.Body{&survey.PhaseChange{Phase: survey.Steering}, &survey.Joined{}, &survey.PhaseChange{Phase: survey.Released, Reason: loop.TakenOver}} {
		r.Keep(survey.Record{Body: b})
		r.Commit(0)
	}
	// The disk is still full at the first restart, and has room at the second.
	for _, room := range []int{0, 100} {
		must(0, c.Close())
		c = &card{must(survey.Resume(c.Path())), room}
		m := recall(c.File)
		if m.Phase != survey.Steering || !strings.Contains(c.Loss(m.Skipped), "lacks its end") {
			t.Fatalf("the log is %s, and says %q", m.Phase, c.Loss(m.Skipped))
		}
		r = node.NewRecorder(c)
		for _, amend := range node.Amends(c.File, &m) {
			r.Keep(amend)
		}
		if r.Commit(0); m.Phase != survey.Released || m.Reason != loop.TakenOver || m.Joins != 1 || m.Alerts[loop.Forgot] == 0 {
			t.Errorf("it remembers %+v", m)
		}
	}
	defer c.Close()
	if m := recall(c.File); m.Phase != survey.Released || m.Skipped[survey.CutShort] != 1 || node.Amends(c.File, &m) != nil {
		t.Errorf("the log has %+v", m)
	}
}
