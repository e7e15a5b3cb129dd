package console

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/internal/vec"
	"reefnode/report/picture"
	"reefnode/site/geo"
)

func decoded(t *testing.T, l layer) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(l.PNG))
	must(t, err)
	if size := img.Bounds().Size(); size.X != l.Grid.Width || size.Y != l.Grid.Height {
		t.Fatalf("%s is %v pixels on %+v", l.Tag, size, l.Grid)
	}
	return img
}

func TestEachPixelShowsTheMapAtItsPlace(t *testing.T) {
	s := reef(250)
	c, m := open(t, Options{}, s), surveyed(t, s, 40)
	own := surveyed(t, s, 40)
	lend(t, c, m)
	g := s.Grid
	for query, cell := range map[string]float64{"": 20, fmt.Sprintf("&west=%f&east=%f&north=%f&south=%f", g.West+1005, g.West+1500, g.North+99, g.North-300): 10} {
		l := fetch[layer](t, c, "layer?name=cover"+query, "")
		img := decoded(t, l)
		var cells []int
		for pixel := range l.Grid.Cells() {
			under, _ := g.Index(l.Grid.Centre(pixel))
			cells = append(cells, under)
		}
		cover := own.Cover(cells)
		for pixel, under := range cells {
			shares := cover.Mean[3*pixel:][:3]
			r, _, _, a := img.At(pixel%l.Grid.Width, pixel/l.Grid.Width).RGBA()
			want, _, _, _ := picture.Class(slices.Index(shares, slices.Max(shares))).RGBA()
			if tie := math.Abs(float64(shares[0]-shares[2])) < 1e-3; (a > 0) != s.Mapped[under] || a > 0 && r != want && !tie || l.Grid.Cell != cell {
				t.Fatalf("pixel %d of %+v is wrong for %v", pixel, l.Grid, shares)
			}
		}
	}
	for _, name := range []string{"prior", "chart", "uncertainty", "share&class=2", "share&class=-9&west=NaN&east=1e300"} {
		decoded(t, fetch[layer](t, c, "layer?name="+name, ""))
	}

	at := g.Centre(5*g.Width + 240)
	want := own.Cover([]int{5*g.Width + 240})
	p := fetch[place](t, c, fmt.Sprintf("place?x=%f&y=%f", at.X, at.Y), "")
	if sand := p.Cover[2]; sand.Name != "sand" || math.Abs(float64(sand.Mean-want.Mean[2]))+math.Abs(float64(sand.SD-vec.Root(want.Variance[2]))) > 1e-3 || *p.Depth != 8 {
		t.Errorf("%+v, want %+v", p, want)
	}
	if land := fetch[place](t, c, fmt.Sprintf("place?x=%f&y=%f", at.X, g.North-1), ""); land.Cover != nil || !strings.Contains(land.Hazard, "land") {
		t.Errorf("%+v", land)
	}
}

func TestTheMapIsBorrowedOnlyForABrowserAndRedrawnOnlyWhenItChanges(t *testing.T) {
	t.Parallel()
	s := reef(30)
	c, m := open(t, Options{}, s), surveyed(t, s, 10)
	fetch[state](t, c, "state", "")
	select {
	case <-c.MapWanted():
		t.Fatal("the map is wanted with no layer asked for")
	case <-time.After(100 * time.Millisecond):
	}
	if r, _ := call(t, c.URL()+"api/layer?name=cover", ""); r.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("with the map's owner busy: %s", r.Status)
	}
	ask := func(have string) layer {
		c.painter.turn <- struct{}{}
		c.painter.copied, c.painter.restUntil = time.Time{}, time.Time{}
		<-c.painter.turn
		lent := make(chan struct{})
		go func() { (<-c.MapWanted())(m); close(lent) }()
		defer func() { <-lent }()
		return fetch[layer](t, c, "layer?name=uncertainty&have="+strings.ReplaceAll(have, " ", "+"), "")
	}
	first := ask("")
	if same := ask(first.Tag); same.PNG != nil {
		t.Error("an unchanged layer was sent again")
	}
	must(t, m.AddCover(s.Grid.Centre(400), 0, []float32{0, 1, 0}))
	if next := ask(first.Tag); next.PNG == nil || bytes.Equal(next.PNG, first.PNG) {
		t.Error("a new sample is not shown")
	}
}

func TestAWindowIsBoundedAndCoversWhatWasAskedFor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		g := geo.Grid{Cell: 2, Width: 1 + random.IntN(4000)>>random.IntN(10), Height: 1 + random.IntN(4000)>>random.IntN(10)}
		a, b := g.Centre(random.IntN(g.Cells())), g.Centre(random.IntN(g.Cells()))
		w := windowOver(g, geo.XY{X: min(a.X, b.X), Y: max(a.Y, b.Y)}, geo.XY{X: max(a.X, b.X), Y: min(a.Y, b.Y)})
		_, hasA := w.grid(g).Index(a)
		_, hasB := w.grid(g).Index(b)
		if cells := w.cells(g); !hasA || !hasB || len(cells) > mostPixels || slices.Max(cells) >= g.Cells() || picture.Pixels(w.grid(g)) != w.grid(g) {
			t.Fatalf("%+v over %v and %v of %+v", w, a, b, g)
		}
	}
}

func TestATrackIsSentOnceAndStaysBounded(t *testing.T) {
	var whole track
	var page [][3]float64
	edition := 0
	for metre := range 100000 {
		whole.add(metre%2, geo.XY{X: float64(metre)})
		if metre%777 == 0 || metre == 99999 {
			s := whole.since(edition, len(page))
			page, edition = append(page[:s.From], s.Points...), s.Edition
		}
	}
	if n := len(page); !slices.Equal(page, whole.points) || n > mostPoints || n < mostPoints/4 || page[0][1] != 0 || page[n-1][1] < 99900 {
		t.Errorf("the page has %d points of %d", n, len(whole.points))
	}
}

// If any of the owner's calls waited on a browser, this would never end.
func TestBrowsersThatStopReadingHoldUpNobody(t *testing.T) {
	s := reef(30)
	c, m, view := open(t, Options{}, s), surveyed(t, s, 10), underway(s)
	c.ShowPhoto(make([]byte, 16<<20)) // more than the sockets hold
	view.Note = strings.Repeat("long ", 3<<20)
	c.Publish(view)
	for _, request := range []string{"GET /api/photo", "GET /api/state", "GET /api/layer?name=cover", "POST /api/action"} {
		browser, err := net.Dial("tcp", strings.Trim(strings.TrimPrefix(c.URL(), "http:"), "/"))
		must(t, err)
		defer browser.Close()
		length := map[bool]int{true: 100}[request[0] == 'P'] // a body that never comes
		fmt.Fprintf(browser, "%s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n", request, length)
		if strings.Contains(request, "layer") {
			(<-c.MapWanted())(m)
		}
		if length == 0 {
			_, err = browser.Read(make([]byte, 1)) // the answer has begun
			must(t, err)
		}
	}
	for i := range 10000 {
		c.Publish(View{Samples: i})
		c.Say(Fine, "a line")
		c.ShowPhoto([]byte{1})
	}
	if got := fetch[state](t, c, "state", ""); got.Samples != 9999 || len(got.Lines) != keptLines {
		t.Errorf("another browser sees %d samples and %d lines", got.Samples, len(got.Lines))
	}
}
