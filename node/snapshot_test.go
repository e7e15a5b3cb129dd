package node

import (
	"reflect"
	"testing"

	"reefnode/node/loop"
	"reefnode/node/survey"
)

// A snapshot that failed to decode would only make restarts slow, which no
// other test would notice.
func TestASnapshotDecodesToWhatWasKept(t *testing.T) {
	file, err := survey.Open("../testdata/format-1.db")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	s, _, err := SiteOf(file)
	if err != nil {
		t.Fatal(err)
	}
	w, memory, err := Restore(s, file)
	if err != nil {
		t.Fatal(err)
	}
	var kept survey.Snapshot
	w.Snapshots = func(s survey.Snapshot) { kept = s }
	memory.Samples += 5000 // enough to be worth a snapshot
	w.Do(loop.Snapshot{Memory: memory})
	got, summaries, err := decodeState(kept.State)
	if err != nil || kept.Records != file.Len() || !reflect.DeepEqual(got.Memory, memory) || !reflect.DeepEqual(summaries, w.Map.Ledgers()) {
		t.Errorf("got %+v, %v; want %+v", got, err, memory)
	}
}
