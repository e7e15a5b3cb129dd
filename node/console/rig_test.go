package console

import (
	"cmp"
	"encoding/json"
	"io"
	"log/slog"
	"math"
	"net/http"
	"strings"
	"testing"

	"reefnode/estimator"
	"reefnode/site"
	"reefnode/site/geo"
)

// reef returns a site of side × side cells of 10 m whose first row is land.
func reef(side int) *site.Site {
	g := geo.Grid{EPSG: 32755, West: 330000, North: 8376000, Cell: 10, Width: side, Height: side}
	s := &site.Site{
		Name: "Test reef", Synthetic: true, Grid: g, Classes: []string{"coral", "algae", "sand"},
		Prior: []site.Band{{Name: "green"}}, Chart: &site.Chart{Grid: g, MinDepth: 1.5, Margin: 2},
	}
	for cell := range g.Cells() {
		wet, depth := cell >= side, float32(math.NaN())
		if wet {
			depth = 8
		}
		s.Prior[0].Values = append(s.Prior[0].Values, 0.1+0.3*sandiness(g, cell))
		s.Mapped, s.Depth, s.Chart.Inside = append(s.Mapped, wet), append(s.Depth, depth), append(s.Chart.Inside, true)
	}
	s.Chart.Depth = s.Depth
	return s
}

// sandiness rises from the west, where the reef is coral, to the east.
func sandiness(g geo.Grid, cell int) float32 { return float32(cell%g.Width) / float32(g.Width-1) }

// surveyed returns a site's map after so many labels.
func surveyed(tb testing.TB, s *site.Site, labels int) *estimator.Map {
	tb.Helper()
	m, err := estimator.New(s, "default")
	must(tb, err)
	for _, cell := range estimator.Thin(m.Cells(), labels) {
		sand := sandiness(s.Grid, cell)
		must(tb, m.AddCover(s.Grid.Centre(cell), 0, []float32{1 - sand, 0, sand}))
	}
	m.Refit()
	return m
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

var quiet = slog.New(slog.DiscardHandler)

func open(tb testing.TB, o Options, s *site.Site) *Console {
	tb.Helper()
	o.Address, o.Log = cmp.Or(o.Address, "127.0.0.1:0"), quiet
	c, err := Open(o, s)
	must(tb, err)
	tb.Cleanup(func() { c.server.Close() })
	return c
}

// lend owns a map until the test ends.
func lend(tb testing.TB, c *Console, m *estimator.Map) {
	go func() {
		for {
			select {
			case to := <-c.MapWanted():
				to(m)
			case <-tb.Context().Done():
				return
			}
		}
	}()
}

// taken receives the console's actions until the test ends.
func taken(t *testing.T, c *Console) chan Action {
	all := make(chan Action, 100)
	go func() {
		for {
			select {
			case a := <-c.Actions():
				all <- a
			case <-t.Context().Done():
				return
			}
		}
	}()
	return all
}

// call GETs a URL, or POSTs a body to it. headers are names and values in turn.
func call(tb testing.TB, url, body string, headers ...string) (*http.Response, []byte) {
	tb.Helper()
	r, err := http.NewRequest(http.MethodGet, url, strings.NewReader(body))
	must(tb, err)
	if body != "" {
		r.Method = http.MethodPost
		r.Header.Set("Content-Type", "application/json")
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	must(tb, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(tb, err)
	return response, text
}

func fetch[T any](tb testing.TB, c *Console, path, body string) (value T) {
	tb.Helper()
	response, text := call(tb, c.URL()+"api/"+path, body)
	if response.StatusCode != http.StatusOK {
		tb.Fatalf("%s: %s: %s", path, response.Status, text)
	}
	must(tb, json.Unmarshal(text, &value))
	return value
}

// underway is a vehicle in mid-survey, seen from a diver's tablet.
func underway(s *site.Site) View {
	at := func(column, row int) *geo.XY { return new(s.Grid.Centre(row*s.Grid.Width + column)) }
	return View{
		Samples: 1234,
		Members: []Member{
			{
				ID: 1, Name: "Manta", Orders: true, Phase: "steering", Reason: "start order", At: at(10, 10), Depth: new(6.2), Heading: new(120.0),
				Plan: []geo.XY{*at(20, 15), *at(25, 25)}, Station: at(20, 15), Home: at(3, 3),
				Budgets: []Budget{{"Distance", Metres, 1500, 2000}, {"Battery", Percent, 9, 100}},
			},
			{ID: 2, Name: "Diver", Diver: true, Phase: "swimming", At: at(5, 20)},
		},
		Devices: []Device{{"Autopilot", Fine, "armed, GUIDED"}, {"Link", Warning, "silent for 40 s"}},
		Dive: &Dive{
			Leg: 7, Target: "Station 4", Guided: true, Bearing: 75, Range: 42, Heading: new(30.0), Classes: s.Classes, Undo: "the log at station 3",
			Position: Device{"Position", Fine, "GPS"}, Budgets: []Budget{{"Time", Seconds, 1500, 2400}},
		},
	}
}
