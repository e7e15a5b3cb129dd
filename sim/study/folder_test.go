package study

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

var alone = Shard{1, 1}

func sameOutputs(t *testing.T, a, b string) {
	t.Helper()
	files := must(filepath.Glob(filepath.Join(a, "*.*")))
	if len(files) < 9 {
		t.Fatalf("it wrote only %v", files)
	}
	for _, path := range files {
		if name := filepath.Base(path); name != "timings.csv" && !bytes.Equal(must(os.ReadFile(path)), must(os.ReadFile(filepath.Join(b, name)))) {
			t.Errorf("%s differs", name)
		}
	}
}

func refused(t *testing.T, want string) func(*Result, error) {
	return func(_ *Result, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestShardsAndResumingChangeNothing(t *testing.T) {
	o, root := small(), t.TempDir()
	o.NoBound = false
	in := func(name string) string { return filepath.Join(root, name) }
	cores := runtime.GOMAXPROCS(1)
	must(Write(t.Context(), o, in("one"), alone))
	runtime.GOMAXPROCS(cores)

	var shards sync.WaitGroup
	for i, dir := range []string{"a", "a", "b"} {
		shards.Go(func() { must(Write(t.Context(), o, in(dir), Shard{i + 1, 3})) })
	}
	shards.Wait()
	refused(t, "shard 3/3 is missing")(Merge([]string{in("a")}, in("merged")))
	must(Merge([]string{in("b"), in("a")}, in("merged")))
	sameOutputs(t, in("one"), in("merged"))

	// Stop it after three runs, and tear the last record.
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	o.Progress = func(done, _, _ int) {
		if done == 3 {
			stop()
		}
	}
	refused(t, "resumes")(Write(ctx, o, in("torn"), alone))
	journal := journalPath(in("torn"), alone)
	whole := must(os.ReadFile(journal))
	must(0, os.Truncate(journal, int64(len(whole)-40)))
	refused(t, "1/1 lacks")(Merge([]string{in("torn")}, in("none")))
	kept := 0
	o.Progress = func(_, resumed, _ int) { kept = resumed }
	must(Write(t.Context(), o, in("torn"), alone))
	if want := bytes.Count(whole, []byte("\n")) - 1; kept != want {
		t.Errorf("it kept %d runs, not %d", kept, want)
	}
	sameOutputs(t, in("one"), in("torn"))

	o.Mission.Seed++
	refused(t, "differs in its --seed")(Write(t.Context(), o, in("one"), alone))
	refused(t, "is not a study's")(Write(t.Context(), o, root, alone))
	must(Write(t.Context(), o, in("other"), Shard{3, 3}))
	refused(t, "other: it is not a shard of the study")(Merge([]string{in("a"), in("other")}, in("none")))
	must(0, os.Rename(journalPath(in("other"), Shard{3, 3}), journalPath(in("a"), Shard{3, 3})))
	refused(t, "3-of-3.log: it holds runs of another study")(Merge([]string{in("a")}, in("none")))
	if _, err := os.Stat(in("none")); err == nil {
		t.Error("a refused merge left a folder")
	}
}

// Whatever comes before a record, and whatever it is damaged into, no run is made up.
func FuzzJournal(f *testing.F) {
	m := &manifest{ID: "id", Design: &Design{Models: []string{"default"}, Bound: true}}
	good := must(m.encode(0, &Run{Curve: []Scores{{1, 2, 3, 4}}}))
	f.Add(good[:len(good)-5])
	f.Add([]byte("\x00\x00\n00000000 "))
	f.Fuzz(func(t *testing.T, before []byte) {
		runs := make([]*Run, 1)
		if err := m.decode(append(bytes.Clone(before), good...), runs); err == nil && (runs[0] == nil || runs[0].Final(CoverRMSE) != 4) {
			t.Errorf("it read %+v", runs[0])
		}
	})
}
