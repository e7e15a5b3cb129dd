package survey

import (
	"os"
	"path/filepath"
	"testing"
)

// A kind that no kept survey holds could be broken by a later release, unseen.
func TestTheKeptSurveysOfThisFormatHoldEveryKindOfRecord(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/format-*.db")
	check(t, err)
	formatOf := map[kind]int{}
	for _, path := range paths {
		f, err := Open(path)
		check(t, err)
		records := len(replayed(t, f))
		check(t, f.Close())
		file, err := os.ReadFile(path)
		check(t, err)
		inspect(diskOf(file), func(b batch) {
			for at := b.at; at < b.end(); at += recordHead + int64(le.Uint32(file[at+9:])) {
				formatOf[kind(file[at])] = max(formatOf[kind(file[at])], f.Format)
			}
		})
		// They can be salvaged too, with no index at all.
		clear(file[:2*pageSize])
		if f, err = salvage(diskOf(file)); err != nil || len(replayed(t, f)) != records || f.Damage.SiteLost || f.Damage.SettingsLost {
			t.Errorf("%s is not salvaged whole: %v", path, err)
		}
	}
	for k := range kind(255) {
		want := Format
		if k == kindPlainSample {
			want = 1 // it is no longer written
		}
		if known(k) && formatOf[k] != want {
			t.Errorf("no survey of format %d in testdata holds a record of kind %d: add one", want, k)
		}
	}
}
