package survey

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAFullAlbumThinsEvenlyAndTouchesNothingElse(t *testing.T) {
	dir := AlbumDir(filepath.Join(t.TempDir(), "dive.db"))
	picture := func(n uint32) []byte { return bytes.Repeat([]byte{byte(n)}, 100) }
	open := func(origin uint64) *Album {
		a, err := OpenAlbum(dir, origin)
		check(t, err)
		a.Quota, a.Hurried = 850, true
		return a
	}
	check(t, open(2).Keep(1, picture(1)))
	check(t, os.WriteFile(filepath.Join(dir, "0000000000000001-000001 copy.jpg"), picture(1), 0o666))
	for n := uint32(1); n <= 64; n++ {
		check(t, open(1).Keep(n, picture(n))) // as after a restart
	}
	a := open(1)
	check(t, a.Keep(64, picture(65)))
	check(t, a.Keep(128, make([]byte, 900)))
	if got := slices.Sorted(maps.Keys(a.kept)); !slices.Equal(got, []uint32{8, 16, 24, 32, 40, 48, 56, 64}) || a.Used() != 800 {
		t.Errorf("it holds %v, in %d bytes", got, a.Used())
	}
	for n, want := range map[uint32]error{8: nil, 9: ErrNotKept, 64: ErrAltered} {
		if _, err := a.Read(&Photo{Number: n, Checksum: Checksum(picture(n))}); !errors.Is(err, want) {
			t.Errorf("photo %d: got %v, want %v", n, err, want)
		}
	}
	check(t, a.Discard())
	if left, _ := os.ReadDir(dir); len(left) != 2 {
		t.Errorf("%v are left", left)
	}
}
