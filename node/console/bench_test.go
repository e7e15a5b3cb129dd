package console

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkCosts measures what watching costs the loop, the map's owner and the
// console itself.
func BenchmarkCosts(b *testing.B) {
	for _, size := range []struct{ side, sampled int }{{100, 1000}, {1000, 1000}, {1000, 20000}} {
		s := reef(size.side)
		c, m, view := open(b, Options{}, s), surveyed(b, s, size.sampled), underway(s)
		run := func(name string, do func()) {
			b.Run(fmt.Sprintf("cells=%d/sampled=%d/%s", s.Grid.Cells(), size.sampled, name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					do()
				}
			})
		}
		run("publish", func() { c.Publish(view) })
		run("lend", func() { copyOf(m) })
		lend(b, c, m)
		run("layer", func() {
			c.painter.copy, c.painter.restUntil = nil, time.Time{}
			fetch[layer](b, c, "layer?name=cover", "")
		})
	}
}
