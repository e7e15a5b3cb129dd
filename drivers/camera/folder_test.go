package camera

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"
)

func put(t *testing.T, dir, name string, data []byte) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestFolder(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	c := open(t, options("dir:"+t.TempDir())) // only its mailbox and counts are used
	f := &folder{Camera: c, root: dir}
	look := func(after time.Duration, want []byte) {
		t.Helper()
		now = now.Add(after)
		if err := f.look(now); err != nil {
			t.Fatal(err)
		}
		if waiting := len(c.Frames()) > 0; waiting != (want != nil) {
			t.Fatalf("a frame is waiting: %v", waiting)
		} else if waiting {
			expect(t, c, want)
		}
	}
	put(t, dir, "old.jpg", picture(0))
	look(0, nil)
	look(lookEvery, nil)

	// Half written, and ending where its thumbnail does.
	half := picture(1)[:4+int(picture(1)[4])<<8+int(picture(1)[5])]
	put(t, dir, "DCIM/100/A.JPG", half)
	for _, name := range []string{".a.jpg", "a.jpg.tmp", "dive.photos/1.jpg"} {
		put(t, dir, name, picture(9))
	}
	look(lookEvery, nil)
	put(t, dir, "DCIM/100/A.JPG", picture(1))
	look(lookEvery, picture(1))
	look(lookEvery, nil)

	put(t, dir, "b.jpg", picture(2))
	put(t, dir, "c.jpg", picture(3))
	look(lookEvery, picture(3))
	put(t, dir, "old.jpg", picture(4))
	look(lookEvery, picture(4))

	put(t, dir, "cut.jpg", half)
	look(lookEvery, nil)
	put(t, dir, "next.jpg", picture(6))
	look(time.Second, picture(6))

	put(t, dir, "unseen.jpg", picture(5))
	look(time.Minute, nil)
	for n := range burst + 1 {
		put(t, dir, fmt.Sprint("copied/", n, ".jpg"), picture(n))
	}
	look(lookEvery, nil)
	put(t, dir, "broken.jpg", half)
	for range 12 {
		look(time.Second, nil)
	}
	if got, want := c.Skipped(), (map[string]int{Late: 2 + burst + 1, Corrupt: 2}); !reflect.DeepEqual(got, want) {
		t.Errorf("skipped %v, want %v", got, want)
	}
}

func TestFolderThatComesLater(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "card")
	o := options("dir:" + dir)
	o.Patient = true
	c := open(t, o)
	for n := 0; len(c.Frames()) == 0; n++ {
		if put(t, dir, "latest.jpg", picture(n)); n > 1000 {
			t.Fatal("no frame")
		}
		time.Sleep(50 * time.Millisecond)
	}
}
