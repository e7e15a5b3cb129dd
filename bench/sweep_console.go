package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"time"

	"reefnode/site"
)

// tabletLine guides a diver over the map of an earlier survey.
const tabletLine = "tablet reef.site --survey out/tablet.db --from earlier.db --time 40m --start $start --console 127.0.0.1:0"

// consoleTimes times a tablet's first answer to each of the page's requests.
func consoleTimes() {
	header("cells", "start to first page, ms", "page", "state", "prior", "chart", "cover", "uncertainty", "MB")
	for _, s := range sizes {
		if !isChosen("console", s.name) {
			continue
		}
		p := s.start("reefnode " + tabletLine)
		defer p.stop()
		url := regexp.MustCompile(`http://[\d.:]+`).FindString(p.await("console"))
		get := func(path string) string {
			began := time.Now()
			reply := must(http.Get(url + path))
			defer reply.Body.Close()
			if body := must(io.ReadAll(reply.Body)); reply.StatusCode != http.StatusOK {
				panic(fmt.Sprintf("%s: %s", path, body))
			}
			return fmt.Sprintf("%.1f", ms(time.Since(began)))
		}
		page := get("/")
		cells := []any{s.side * s.side, time.Since(p.began).Milliseconds(), page, get("/api/state")}
		g := must(site.Decode(must(os.ReadFile(s.in("reef.site"))))).Grid
		span := float64(s.side) * g.Cell
		for _, name := range []string{"prior", "chart", "cover", "uncertainty"} {
			cells = append(cells, get(fmt.Sprintf("/api/layer?name=%s&west=%f&north=%f&east=%f&south=%f", name, g.West, g.North, g.West+span, g.North-span)))
		}
		row(append(cells, p.interrupt().mb)...)
	}
}
