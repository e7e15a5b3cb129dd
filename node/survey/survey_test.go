package survey

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"reefnode/estimator"
	"reefnode/site/geo"
)

func everyKind() []Record {
	at := geo.LatLon{Lat: -14.7, Lon: 145.4}
	sample := Sample{at, 2, 1.5, 40, time.Second, []float32{0.1, 0.2}, nil}
	var records []Record
	for i, body := range []Body{
		&sample, &Pose{at, 2, 30, time.Minute, 0}, &Rejection{"dark"}, &PhaseChange{Recovering, Ascending, "leak", at, true},
		&Plan{7, 0.2, 1.1}, &Waypoint{at, 3}, &Arrival{Station: 7}, &Pose{at, 2, 30, time.Minute, 12},
		&Counts{sample, 4, time.Millisecond, true}, &Alert{"leak", "surfacing", at}, &Mark{at, 5}, &Battery{80},
		&Fix{geo.XY{X: 1, Y: 2}, 90, geo.XY{X: 3}}, &Skipped{map[string]int{"garbage": 3}},
		&Sample{At: at, Height: 2, Photo: &Photo{1, 77, nil}}, &Sample{At: at, Photo: &Photo{2, 78, []float32{0.25, 0.75}}},
		&Label{at, 3, 2, map[string]float32{"coral": 0.25, "kelp": 0.75}}, &Undo{}, &Class{"kelp"}, &Joined{},
		&Heard{1 << 63, 9, []string{"kelp"}, []estimator.Summary{{Kind: estimator.OfLabels, Cell: 4, Weight: 0.1, Samples: 2, Values: []float64{1.0 / 3, 0}}}},
		&Alarm{1 << 63, 2, "sub", Alert{"leak", "surfacing", at}, time.Second}, &Order{Look, at, "tablet", "too far", true},
		&Swim{Start: at, Began: time.Unix(1e9, 0).UTC(), Passed: []int{3}},
		&Refit{estimator.Tuning{Cells: 5, Channels: map[string]estimator.Fit{"cover": {Doubt: map[int]float32{3: 2}}}}},
	} {
		records = append(records, Record{time.Duration(i) * time.Second, body})
	}
	return records
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// written makes a survey of 30 batches, over two sittings.
func written(t *testing.T) (string, []Record) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "dive.db")
	f, err := Create(path, Header{Origin: 9, Simulated: true, Mission: DefaultMission()}, aSite())
	check(t, err)
	var all []Record
	for i := range 30 {
		if i == 10 {
			check(t, f.Close())
			f, err = Resume(path)
			check(t, err)
		}
		batch := everyKind()[:1+i%len(everyKind())]
		check(t, f.Append(batch))
		all = append(all, batch...)
	}
	check(t, f.Close())
	return path, all
}

func read(path string, first uint64) (records []Record, err error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if _, err := f.Site(); err != nil {
		return nil, err
	}
	err = f.Replay(first, func(r Record) error { records = append(records, r); return nil })
	return records, err
}

func TestReplayFromAnyRecord(t *testing.T) {
	path, want := written(t)
	for first := range len(want) + 1 {
		got, err := read(path, uint64(first))
		if err != nil || len(got) != len(want)-first || len(got) > 0 && !reflect.DeepEqual(got, want[first:]) {
			t.Fatalf("from %d: %d of %d records, %v", first, len(got), len(want), err)
		}
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestRefusals(t *testing.T) {
	path, _ := written(t)
	_, err := Create(path, Header{}, nil)
	wantError(t, err, "exists")

	f, err := Resume(path)
	check(t, err)
	_, err = Open(path)
	wantError(t, err, "in use")
	check(t, f.db.Update(func(tx *bolt.Tx) error { return put(tx, headerBucket, []byte(`{"format": 99, "mission": []}`)) }))
	check(t, f.Close())
	_, err = Open(path)
	wantError(t, err, "newer than this reefnode")
}

func TestASnapshotWaitsForTheLog(t *testing.T) {
	path, records := written(t)
	f, err := Resume(path)
	check(t, err)
	defer f.Close()
	want := Snapshot{uint64(len(records) + 1), []byte("state")}
	check(t, f.Keep(want))
	if _, ok := f.Snapshot(); ok {
		t.Error("a snapshot of records that were never committed is offered")
	}
	check(t, f.Append(records[:1]))
	if got, ok := f.Snapshot(); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, ok)
	}
}

func FuzzCutRecord(f *testing.F) {
	for _, r := range everyKind() {
		encoded, err := appendRecord(nil, r)
		check(f, err)
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, batch []byte) {
		r, rest, err := cutRecord(batch)
		if err != nil {
			return
		}
		again, err := appendRecord(nil, r)
		want := kind(batch[0])
		if want == kindPlainSample {
			want = kindSample // format 1's is only read
		}
		if err != nil || len(rest) >= len(batch) || kind(again[0]) != want {
			t.Errorf("%+v leaves %d of %d bytes, and encodes with %v", r, len(rest), len(batch), err)
		}
	})
}

func TestTheSameSurveyHasTheSameBytes(t *testing.T) {
	files := map[string]bool{}
	for range 40 {
		path := filepath.Join(t.TempDir(), "dive.db")
		f, err := Create(path, Header{Mission: DefaultMission()}, make([]byte, 5000))
		check(t, err)
		check(t, f.Close())
		content, err := os.ReadFile(path)
		check(t, err)
		files[string(content)] = true
	}
	if len(files) != 1 {
		t.Errorf("it was written in %d ways", len(files))
	}
}
