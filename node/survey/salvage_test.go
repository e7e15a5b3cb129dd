package survey

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/site/geo"
)

func aSite() []byte {
	var file bytes.Buffer
	z, noise := zip.NewWriter(&file), make([]byte, 3000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	w, _ := z.Create("site.json")
	_, _ = w.Write(noise)
	z.Close()
	return file.Bytes()
}

// dive writes a survey whose record n has the time n, and returns the file after each commit.
func dive(tb testing.TB, origin uint64, commits int) (files [][]byte, records []Record) {
	tb.Helper()
	path, rng := filepath.Join(tb.TempDir(), "dive.db"), rand.New(rand.NewPCG(origin, 0))
	f, err := Create(path, Header{Origin: origin, Simulated: true, Mission: DefaultMission()}, aSite())
	check(tb, err)
	defer f.Close()
	for i := range commits {
		from := len(records)
		for range 1 + rng.IntN(12) {
			var body Body = &Sample{Depth: rng.Float64(), Spectrum: slices.Repeat([]float32{rng.Float32()}, 1+rng.IntN(90))}
			if rng.IntN(4) == 0 {
				body = &Plan{Station: i}
			}
			records = append(records, Record{time.Duration(len(records)), body})
		}
		if check(tb, f.Append(records[from:])); i%20 == 9 {
			check(tb, f.Keep(Snapshot{uint64(len(records)), make([]byte, 2500)}))
		}
		file, err := os.ReadFile(path)
		check(tb, err)
		files = append(files, file[:len(bytes.TrimRight(file, "\x00"))/pageSize*pageSize+2*pageSize])
	}
	return files, records
}

func replayed(tb testing.TB, f *File) (records []Record) {
	tb.Helper()
	check(tb, f.Replay(0, func(r Record) error { records = append(records, r); return nil }))
	return records
}

// replace removes the old file first, as ext4 flushes one that is written over.
func replace(t *testing.T, path string, file []byte) {
	t.Helper()
	os.Remove(path)
	check(t, os.WriteFile(path, file, 0o600))
}

func diskOf(file []byte) *disk { return &disk{file: bytes.NewReader(file), size: int64(len(file))} }

func TestSalvageGivesEveryIntactRecordAndNothingElse(t *testing.T) {
	files, want := dive(t, 9, 60)
	other, _ := dive(t, 10, 30)
	sound, path := files[len(files)-1], filepath.Join(t.TempDir(), "dive.db")
	var batches []batch
	a := inspect(diskOf(sound), func(b batch) { batches = append(batches, b) })
	check(t, a.fault)
	damaged := 0
	for seed := range uint64(600) {
		file, rng := slices.Clone(sound), rand.New(rand.NewPCG(seed, 1))
		for range 1 + rng.IntN(3) {
			at := rng.IntN(len(file))
			if rng.IntN(3) == 0 { // bbolt's own structures lie at the heads of pages, and of the file
				at = min(at/pageSize*pageSize/(1+rng.IntN(2)*1000)+rng.IntN(100), len(file)-1)
			}
			block := file[at/512*512 : min(len(file), at/512*512+512<<rng.IntN(6))]
			switch seed % 6 {
			case 0:
				file[at] ^= 1 << rng.IntN(8)
			case 1:
				clear(block)
			case 2:
				_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(block)
			case 3:
				file = file[:at+1]
			case 4: // a copy that was overtaken by commits
				copy(file[:at], files[len(files)-2-rng.IntN(5)])
			case 5:
				copy(block, other[29][20*pageSize:])
			}
		}
		replace(t, path, file)
		intact := func(s span) bool { return bytes.Contains(file, sound[s.at:s.end()+4]) }
		f, err := Salvage(path)
		if err != nil {
			if intact(a.header) || slices.ContainsFunc(batches, func(b batch) bool { return intact(span{b.at - keySize, b.size + keySize}) }) {
				t.Fatalf("seed %d: %v", seed, err)
			}
			continue
		}
		got, read := replayed(t, f), map[uint64]bool{}
		for i, r := range got {
			if read[uint64(r.Time)] = true; !reflect.DeepEqual(r, want[r.Time]) || i > 0 && r.Time <= got[i-1].Time {
				t.Fatalf("seed %d: record %d is %+v", seed, i, r)
			}
		}
		site, siteErr := f.Site()
		check(t, f.Close())
		d := f.Damage
		if d == nil {
			// An old copy's meta pages may lead to a whole earlier survey.
			if !bytes.Equal(site, aSite()) || len(got) != len(want) && (seed%6 != 4 || int(got[len(got)-1].Time) != len(got)-1) {
				t.Fatalf("seed %d: %d of %d records pass for the whole", seed, len(got), len(want))
			}
			continue
		}
		damaged++
		for _, b := range batches {
			if !read[b.first] && intact(span{b.at - keySize, b.size + keySize}) {
				t.Fatalf("seed %d: record %d is intact, and was not read", seed, b.first)
			}
		}
		if missing := uint64(len(want) - len(got)); d.Read != uint64(len(got)) || d.Lost > missing || d.Lost < missing && !d.EndUnknown && seed%6 != 4 {
			t.Fatalf("seed %d: %d are missing, and it says %s", seed, missing, d)
		}
		if intact(a.site) != bytes.Equal(site, aSite()) || d.SiteLost != errors.Is(siteErr, ErrSiteLost) || intact(a.header) == d.SettingsLost {
			t.Fatalf("seed %d: %s %v", seed, d, siteErr)
		}
		if strings.Contains(d.Cause, "power cut") {
			continue
		}
		if _, err := Resume(path); err == nil || !strings.HasPrefix(err.Error(), path+": ") {
			t.Fatalf("seed %d: resuming gives %v", seed, err)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(after, file) {
			t.Fatalf("seed %d: it was written to", seed)
		}
	}
	if damaged < 400 {
		t.Errorf("only %d copies were damaged", damaged)
	}
}

// bbolt trusts its pages, so whatever passes for sound must be safe to give it.
func TestAnyFlipInAPagesHeadIsCaughtOrHarmless(t *testing.T) {
	files, want := dive(t, 9, 25)
	sound, path, rng := files[len(files)-1], filepath.Join(t.TempDir(), "dive.db"), rand.New(rand.NewPCG(1, 1))
	for range 600 {
		file := slices.Clone(sound)
		at := rng.IntN(len(file)/pageSize)*pageSize + rng.IntN(80)
		file[at] ^= 1 << rng.IntN(8)
		if a := inspect(diskOf(file), func(batch) {}); a.fault != nil || !a.bothMeta {
			continue
		}
		replace(t, path, file)
		f, err := Resume(path)
		check(t, err)
		check(t, f.Append(want[:3]))
		if got := replayed(t, f); !reflect.DeepEqual(got, slices.Concat(want, want[:3])) {
			t.Fatalf("a flip at %d leaves %d of %d records", at, len(got), len(want)+3)
		}
		check(t, f.Close())
	}
}

func TestAGlanceReadsOnlyWhatIsReplayedAndNeverWritesToDamage(t *testing.T) {
	files, want := dive(t, 9, 60)
	file, path := files[len(files)-1], filepath.Join(t.TempDir(), "dive.db")
	var batches []batch
	inspect(diskOf(file), func(b batch) { batches = append(batches, b) })
	hit := batches[len(batches)/3]
	file[hit.at+20]++
	replace(t, path, file)
	f, err := Glance(path)
	check(t, err)
	defer f.Close()
	for _, b := range slices.Backward(batches) {
		got, err := f.At(b.next() - 1)
		if b.first > hit.first+20 && (err != nil || !reflect.DeepEqual(got, want[b.next()-1])) || b.first <= hit.first && !errors.Is(err, ErrDamaged) {
			t.Fatalf("record %d, with %d damaged: %v", b.next()-1, hit.first, err)
		}
	}
	wantError(t, f.Reopen(), "damaged")
	if after, _ := os.ReadFile(path); !bytes.Equal(after, file) {
		t.Error("it was written to")
	}
}

func TestATornMetaPageCostsARestartOneCommitAndAnExportNone(t *testing.T) {
	files, want := dive(t, 9, 25)
	path := filepath.Join(t.TempDir(), "dive.db")
	for page := range 2 {
		file := slices.Clone(files[24])
		clear(file[page*pageSize:][:pageSize])
		replace(t, path, file)
		f, err := Salvage(path)
		check(t, err)
		if got := replayed(t, f); !reflect.DeepEqual(got, want) || !f.Damage.EndUnknown {
			t.Errorf("page %d: %d of %d records are read", page, len(got), len(want))
		}
		check(t, f.Close())
		f, err = Resume(path)
		check(t, err)
		check(t, f.Close())
		f, err = Salvage(path)
		check(t, err)
		if got := replayed(t, f); f.Damage != nil || len(got) < len(want)-12 || !reflect.DeepEqual(got, want[:len(got)]) {
			t.Errorf("page %d: it resumes with %d of %d records: %v", page, len(got), len(want), f.Damage)
		}
		check(t, f.Close())
	}
}

type badBlock struct {
	io.ReaderAt
	at int64
}

func (b badBlock) ReadAt(p []byte, at int64) (int, error) {
	if at < b.at+4096 && at+int64(len(p)) > b.at {
		n, _ := b.ReaderAt.ReadAt(p[:max(0, b.at-at)], at)
		return n, errors.New("input/output error")
	}
	return b.ReaderAt.ReadAt(p, at)
}

func TestABlockThatCannotBeReadCostsOnlyItself(t *testing.T) {
	files, want := dive(t, 9, 60)
	file := files[len(files)-1]
	f, err := salvage(&disk{file: badBlock{bytes.NewReader(file), 10 * 4096}, size: int64(len(file))})
	check(t, err)
	if got := len(replayed(t, f)); got == len(want) || got < len(want)-30 || f.Damage.Lost != uint64(len(want)-got) {
		t.Errorf("it gives %d of %d records: %s", got, len(want), f.Damage)
	}
}

func TestASiteThatStandsInIsProvedByItsSeal(t *testing.T) {
	files, _ := dive(t, 9, 3)
	file := files[2]
	file[bytes.Index(file, aSite())+500]++
	f, err := salvage(diskOf(file))
	check(t, err)
	if f.UseSite(aSite()[1:]); !f.Damage.SiteUnproven {
		t.Error("another site is proved")
	}
	if f.UseSite(aSite()); f.Damage.SiteUnproven {
		t.Error("its own site is not proved")
	}
}

func TestNoRecordActsAcrossAGapOnWhatItWasNotMeantFor(t *testing.T) {
	pose := func(odometer, reckoned float64) Body { return &Pose{Distance: odometer, Reckoned: reckoned} }
	fix := &Fix{Error: geo.XY{X: 3}, Reckoned: 40}
	for name, c := range map[string]struct {
		log, want    []Body // nil is a gap
		fixes, undos int
	}{
		"only poses are lost":  {[]Body{pose(100, 20), nil, pose(115, 35), fix}, []Body{pose(100, 20), pose(115, 35), fix}, 0, 0},
		"a fix is lost":        {[]Body{pose(100, 20), nil, pose(140, 30), fix}, []Body{pose(100, 20), &Fix{}, pose(140, 30), fix}, 1, 0},
		"the next comes first": {[]Body{pose(100, 90), nil, fix}, []Body{pose(100, 90), &Fix{}, fix}, 1, 0},
		"the label is lost":    {[]Body{nil, &Undo{}}, nil, 0, 0},
		"it may be":            {[]Body{&Label{}, nil, &Label{}, &Undo{}, &Undo{}}, []Body{&Label{}, &Label{}, &Undo{}, &Undo{}}, 0, 1},
	} {
		var got []Body
		m := mender{Damage: new(Damage), visit: func(r Record) error { got = append(got, r.Body); return nil }}
		for _, b := range c.log {
			if b == nil {
				m.skip(1)
			} else {
				check(t, m.take(Record{Body: b}))
			}
		}
		if !reflect.DeepEqual(got, c.want) || m.FixesLost != c.fixes || m.UndosInDoubt != c.undos {
			t.Errorf("%s: %d records, and %s", name, len(got), m.Damage)
		}
	}
}

func FuzzSalvage(f *testing.F) {
	files, _ := dive(f, 9, 4)
	f.Add(files[0])
	f.Add(files[3])
	f.Fuzz(func(t *testing.T, file []byte) {
		s, err := salvage(diskOf(file))
		if err != nil {
			return
		}
		if _, err := s.Site(); uint64(len(replayed(t, s))) != s.Len() || s.Damage.SiteLost != (err != nil) {
			t.Errorf("it counts %d records: %s %v", s.Len(), s.Damage, err)
		}
	})
}
