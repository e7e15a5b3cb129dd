package main

import (
	"strings"
	"testing"

	"reefnode/sim/faults"
)

func TestAViolationIsPrintedWithTheCommandThatReplaysIt(t *testing.T) {
	c, _, _ := root().Find([]string{"sim"})
	dir := t.TempDir()
	must(0, c.ParseFlags([]string{dir, "--faults", "0-99", "--truth-cover", "my cover.tif"}))
	var printed strings.Builder
	c.SetOut(&printed)
	err := condemn(c, outcome{text: "the tally\n"}, &faults.Violation{Seed: 42, Rule: faults.Authority, At: 7.5, Detail: "it sent a target"})
	want := "seed 42 breaks the rule that nothing is sent after a heartbeat shows a takeover, at 7.5 s: it sent a target; " +
		"replay it with: reefnode sim " + dir + " --truth-cover 'my cover.tif' --faults 42 --out replay-42"
	if err == nil || err.Error() != want || printed.String() != "the tally\n" {
		t.Errorf("it printed %q, and returned: %v", printed.String(), err)
	}
}
