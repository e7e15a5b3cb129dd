package faults

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"reefnode/estimator"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// mostLost is the age past which a sample must be on a disk that works.
const mostLost = 2 * time.Second

// archive is a copy, kept outside the node, of what it has sampled and mapped.
type archive struct {
	records uint64 // that it has made
	samples []sampled
	// committed counts those whose writes have succeeded, and safe the samples among them.
	committed uint64
	safe      int
	soundAt   time.Duration // since when the node and its disk have both worked
	// maps holds the live map's sums at the last two tries to commit, by their records.
	maps [2]struct {
		records uint64
		sums    estimator.Ledgers
	}
}

type sampled struct {
	number uint64 // of its record
	made   time.Duration
	*survey.Sample
}

func (a *archive) note(r survey.Record, now time.Duration) {
	if s, ok := r.Body.(*survey.Sample); ok {
		a.samples = append(a.samples, sampled{a.records, now, s})
	}
	a.records++
}

func (a *archive) keepMap(t *trial) {
	if recorder := t.process.recorder; recorder.Lost() == 0 && (recorder.Failure() == nil || t.disk.torn) {
		a.maps[0], a.maps[1] = a.maps[1], a.maps[0]
		a.maps[0].records = a.records
		for kind, live := range t.flight.Worker.Map.Ledgers() {
			kept := &a.maps[0].sums[kind]
			kept.Cells, kept.Sums = append(kept.Cells[:0], live.Cells...), append(kept.Sums[:0], live.Sums...)
		}
	}
}

// checkCommitted is the part of the rule on samples that any step could break.
func (t *trial) checkCommitted() {
	a, now := &t.archive, t.world.Now
	if !t.running() || t.active[DiskFull] != nil || t.active[WriteError] != nil {
		a.soundAt = now
		return
	}
	for a.safe < len(a.samples) && a.samples[a.safe].number < t.disk.Len() {
		a.safe++
	}
	if claimed := t.process.recorder.Committed(); claimed > t.disk.Len() {
		t.violate(Samples, "the recorder counts %d records as committed, and the file has %d", claimed, t.disk.Len())
	} else if a.safe < len(a.samples) && now-max(a.soundAt, a.samples[a.safe].made) > mostLost {
		t.violate(Samples, "a sample of %.1f s has not been committed", a.samples[a.safe].made.Seconds())
	}
}

// checkSamples reads a file that has just been opened again. It must have every
// sample that was committed, as it was made, once and in order; and no other but
// those of a commit that was cut short.
func (t *trial) checkSamples(file *survey.File) {
	a := &t.archive
	if file.Len() < a.committed {
		t.violate(Samples, "%d records were committed, and the file has %d", a.committed, file.Len())
	}
	a.samples = slices.DeleteFunc(a.samples, func(s sampled) bool { return s.number >= file.Len() })
	a.records, a.safe = file.Len(), 0
	found := 0
	err := file.Replay(0, func(r survey.Record) error {
		if s, ok := r.Body.(*survey.Sample); ok {
			if found++; found > len(a.samples) || !sameSample(s, a.samples[found-1].Sample) {
				return fmt.Errorf("its sample %d is not the node's sample %[1]d", found)
			}
		}
		return nil
	})
	if t.Checked[Samples] += found; err != nil {
		t.violate(Samples, "%v", err)
	} else if found < len(a.samples) {
		t.violate(Samples, "%d samples were committed, and the file has %d", len(a.samples), found)
	}
}

func sameSample(a, b *survey.Sample) bool {
	samePhoto := a.Photo == nil && b.Photo == nil ||
		a.Photo != nil && b.Photo != nil && a.Photo.Number == b.Photo.Number && a.Photo.Checksum == b.Photo.Checksum && slices.Equal(a.Photo.Cover, b.Photo.Cover)
	return a.At == b.At && a.Depth == b.Depth && a.Lag == b.Lag && slices.Equal(a.Spectrum, b.Spectrum) && samePhoto
}

// checkMap holds a map that was rebuilt from the file against the live one as it
// was at that commit: by its sums, and if the live one had gone no further, by its cover.
func (t *trial) checkMap(rebuilt *node.Worker, memory loop.Memory) {
	for _, kept := range t.archive.maps {
		if kept.records != memory.Records || kept.records == 0 {
			continue
		}
		t.Checked[Map]++
		for kind, sums := range rebuilt.Map.Ledgers() {
			if !sameSums(sums, kept.sums[kind]) {
				t.violate(Map, "the sums of %d cells rebuilt from %d records are not the live map's of %d", len(sums.Cells), memory.Records, len(kept.sums[kind].Cells))
			}
		}
		break
	}
	live, was := t.flight.Worker.Map, t.flight.Core.Loop.Memory()
	if was.Records != memory.Records || t.flight.Thinking() || t.process.recorder.Lost() > 0 {
		return
	}
	for field, value := range reflect.ValueOf(*was).Fields() {
		// As JSON, an empty list is as good as none. It fails only on a NaN, which no record holds.
		kept, _ := json.Marshal(value.Interface())
		if read, _ := json.Marshal(reflect.ValueOf(memory).FieldByIndex(field.Index).Interface()); !bytes.Equal(kept, read) {
			t.violate(Map, "the loop's %s was %.200s, and is rebuilt as %.200s", field.Name, kept, read)
		}
	}
	cells := estimator.Thin(t.world.Site.MappedCells(), 100)
	a, b := live.Cover(cells), rebuilt.Map.Cover(cells)
	alike := func(x, y float32) bool { return math.Abs(float64(x-y)) <= 1e-3 }
	if !slices.EqualFunc(a.Mean, b.Mean, alike) || !slices.EqualFunc(a.Variance, b.Variance, alike) {
		t.violate(Map, "the cover rebuilt from %d records is not the live map's", memory.Records)
	}
}

// sameSums compares cell by cell, in any order. An emptied cell is as good as none.
func sameSums(a, b estimator.Summaries) bool {
	rows := func(s estimator.Summaries) map[int32][]float64 {
		all := map[int32][]float64{}
		for i, cell := range s.Cells {
			if width := len(s.Sums) / len(s.Cells); s.Sums[i*width] > 1e-9 {
				all[cell] = s.Sums[i*width:][:width]
			}
		}
		return all
	}
	ours, theirs := rows(a), rows(b)
	for cell, row := range ours {
		if !slices.EqualFunc(row, theirs[cell], func(x, y float64) bool { return math.Abs(x-y) <= 1e-9*max(1, math.Abs(x)) }) {
			return false
		}
	}
	return len(ours) == len(theirs)
}
