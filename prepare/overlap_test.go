package prepare

import (
	"strings"
	"testing"

	"reefnode/site/geo"
)

func TestLayersThatBarelyOverlapAreCounted(t *testing.T) {
	aside, within := image, image
	aside.West, within.Width = image.West+18*image.Cell, 4
	strip := write(t, image, func(p geo.XY) float32 {
		if p.X > image.West+3*image.Cell {
			return nan
		}
		return slope(p)
	})
	with := func(prior string) Options {
		o := options(t, "")
		o.Priors = append(o.Priors, prior)
		return o
	}
	for _, c := range []struct {
		o    Options
		want string
	}{
		{with(write(t, aside, slope)), "(18.0 ha) barely overlap: only the 1.8 ha"},
		{options(t, write(t, aside, slope)), "(18.0 ha) barely overlap: only the 1.8 ha"},
		{with(strip), "has data in only 30 of the 200 mapped cells"},
		{with(write(t, within, slope)), ""},
	} {
		notes := strings.Join(must(Build(c.o)).Notes, "\n")
		if !strings.Contains(notes, c.want) || c.want == "" && strings.Contains(notes, "Warning") {
			t.Errorf("want %q in:\n%s", c.want, notes)
		}
	}
}
