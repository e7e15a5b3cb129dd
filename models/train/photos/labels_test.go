package photos

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAnotherTransectsPointsAreNotTaken(t *testing.T) {
	dir := t.TempDir()
	o := Options{Folders: []string{filepath.Join(dir, "t1")}, Points: []string{filepath.Join(dir, "points.csv")}}
	put(t, filepath.Join(dir, "t1", "IMG_1.jpg"), nil)
	rows := "Name,Row,Column,Label\nt1/IMG_1.jpg,5,5,sand\nimg_1.JPG,6,6,sand\n"
	put(t, o.Points[0], []byte(rows))
	if _, _, err := gather(o); err != nil {
		t.Fatal(err)
	}
	put(t, o.Points[0], []byte(rows+"t2/IMG_1.jpg,5,5,coral\n"))
	if _, _, err := gather(o); err == nil || !strings.Contains(err.Error(), "t2/IMG_1.jpg") {
		t.Errorf("two photos' points on one: %v", err)
	}
}
