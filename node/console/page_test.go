package console

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"reefnode/report/picture"
	"reefnode/site"
)

const markup = `<img src=x onerror="document.title='ran'">`

func TestTheMapViewInABrowser(t *testing.T) {
	t.Parallel()
	s := reef(30)
	s.Name = markup
	c, view := open(t, Options{}, s), underway(s)
	lend(t, c, surveyed(t, reef(30), 40))
	s.Spectral = &site.Spectral{Wavelengths: []float64{420, 500, 580, 690}}
	view.Dive, view.Alarms = nil, []Alarm{{Critical, "leak"}}
	shown := broadcast(t, c, view)
	var photo bytes.Buffer
	must(t, jpeg.Encode(&photo, picture.Prior(s), nil))
	c.ShowPhoto(photo.Bytes())
	c.ShowSpectrum([]float32{0.05, 0.1, 0.24, 0.1})
	c.Say(Warning, markup)
	actions, b := taken(t, c), browse(t, c.URL())

	for selector, text := range map[string]string{
		"h1": markup, "#events": markup, "#banners": "Leak", "#member": "1.5 km left", "#devices": "silent for 40 s",
		"#fleet": "Diver", "#legend": "coral", "#scale": "50 m", "#spectrum-card": "",
	} {
		b.sees(selector, text)
	}
	b.until("photo.naturalWidth === 30 && document.images.length === 2")
	// Coral is in the west and sand in the east, each in its legend's colour.
	for share, class := range map[float64]int{0.3: 0, 0.75: 2} {
		want := picture.Class(class)
		b.until(`map.getContext("2d").getImageData(%g * map.width, 0.7 * map.height, 1, 1).data.join() === "%d,%d,%d,255"`, share, want.R, want.G, want.B)
	}
	b.fits("map", "#orders button, #layers button", 44)
	b.tap(`#legend [value="2"]`)
	b.sees("#legend", "Cover of sand")
	b.tap(`#layers [value="uncertainty"]`)
	b.sees("#legend", "Standard deviation")

	// One touch is not an order, nor is one that is taken back.
	b.tap(`#orders [value="surface"]`)
	b.sees("#question", "Surface: Manta?")
	b.tap("#no")
	b.tap(`#orders [value="hold"]`)
	b.tap("#yes")
	a := b.next(actions, Hold)
	for _, fate := range []Fate{Sent, Acknowledged, Expired, Refused} {
		c.Settle(a.ID, fate, markup)
		b.sees("#fate", fmt.Sprintf("Hold (Manta): %s, %s", fate, markup))
	}

	// Dragging the map east brings a place from the west to its middle.
	b.tap(`#orders [value="look"]`)
	b.sees("#fate", "Tap the place")
	box := evaluate[[]float64](b, "(r => [r.x + r.width / 2, r.y + r.height / 2, Math.min(r.width, r.height)])(map.getBoundingClientRect())")
	b.tap(`#zoom [value="in"]`)
	b.sees("#scale", "20 m")
	b.do(chromedp.DragAndDropXY(box[0], box[1], box[0]+200, box[1]))
	b.tap("#map")
	b.sees("#place", "8.0 m deep")
	b.tap(`#orders [value="look"]`)
	b.tap("#yes")
	a = b.next(actions, Look)
	if x := s.Grid.West + 150 - 200/(1.6*box[2]/300); math.Abs(a.At.X-x) > 1 || math.Abs(a.At.Y-(s.Grid.North-150)) > 1 || a.To != 1 {
		t.Errorf("%+v, want it at x %.1f", a, x)
	}

	// With a second vehicle, orders go to neither until one is chosen.
	two := view
	two.Members = append(slices.Clone(view.Members), Member{ID: 3, Name: "Ray", Orders: true})
	shown.Store(&two)
	b.sees("#fate", "Choose a vehicle")
	b.until(`document.querySelectorAll("#orders :enabled").length === 0`)
	b.tap(`#fleet [value="3"]`)
	b.tap(`#orders [value="surface"]`)
	b.tap("#yes")
	if a = b.next(actions, Surface); a.To != 3 {
		t.Errorf("%+v", a)
	}

	c.server.Close()
	b.sees("#banners", "No connection to the node")
	b.until(`document.querySelectorAll("#orders :enabled").length === 0`)
}

func TestTheDiveViewByKeyboardAloneBehindAProxy(t *testing.T) {
	t.Parallel()
	s, token := reef(30), filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(token, []byte("a-token-for-the-test"), 0o600))
	c := open(t, Options{TokenFile: token, Hosts: []string{"127.0.0.1"}}, s)
	behind, _ := url.Parse(c.URL())
	proxy := httptest.NewServer(http.StripPrefix("/extensionv2/reefnode", &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(behind); r.SetXForwarded() },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}))
	t.Cleanup(proxy.Close)
	view, actions := broadcast(t, c, underway(s)), taken(t, c)
	change := func(do func(*Dive)) {
		v := underway(s)
		do(v.Dive)
		view.Store(&v)
	}
	b := browse(t, proxy.URL+"/extensionv2/reefnode/#token=not-the-token")
	b.sees("#lock", "That token is wrong")
	b.press("a-token-for-the-test" + kb.Enter)

	b.sees("#figures", "42m075°T")
	b.until(`!lock.open && !location.hash && arrow.getAttribute("transform") === "rotate(45)" && guide.className === "go"`)
	b.press("11223" + "uu" + "u3")
	b.sees("#classes", "coral67%")
	b.fits("dive", "#pad button", 56)
	b.press("ll")
	a := b.next(actions, Log)
	c.Settle(a.ID, Refused, "no position")
	b.sees("#answer", "Log: refused, no position")
	b.press("a")
	c.Settle(b.next(actions, Here).ID, Acknowledged, "at station 4")
	b.sees("#answer", "at station 4")
	b.until("performance.now() > %f", evaluate[float64](b, "performance.now()")+800)
	b.press("l") // the refusal has lost nothing
	if a = b.next(actions, Log); a.Leg != 7 || !slices.Equal(a.Cover, []float32{2.0 / 3, 0, 1.0 / 3}) {
		t.Errorf("%+v", a)
	}
	c.Settle(a.ID, Acknowledged, "logged")
	b.sees("#undoes", "the log at station 3")
	b.press("u")
	b.next(actions, Undo)

	// Arrows and Enter reach every button too.
	b.press(kb.ArrowLeft + kb.ArrowLeft + kb.Enter)
	b.next(actions, Home)
	b.press("s")
	b.next(actions, Skip)
	b.press("n" + kb.ArrowRight + kb.Enter)
	if a = b.next(actions, AddClass); a.Class != "seagrass" {
		t.Errorf("%+v", a)
	}
	b.press("n")
	b.fits("new-class", "#naming button", 56)
	b.do(chromedp.SendKeys(chromedp.CSS("#name"), "sea  whips"+kb.Enter))
	if a = b.next(actions, AddClass); a.Class != "sea whips" {
		t.Errorf("%+v", a)
	}

	change(func(d *Dive) {
		d.Classes = []string{"coral", "algae", "sand", "seagrass", "bleached coral", "sea whips", "<b>bold</b>"}
		d.Position, d.Link = Device{"Position", Critical, "none for 25 s"}, Device{"Link", Warning, "silent for 2 min"}
	})
	b.sees("#banners", "Position: none for 25 sLink: silent for 2 min")
	b.until(`guide.className === "old"`)
	c.Settle(a.ID, Refused, "your position is not known, and a refusal may take as many words as these to say so")
	b.sees("#answer", "to say so")
	b.fits("stale", "#pad button", 52)
	b.press("0")
	b.sees("#classes", "<b>bold</b>")
	b.press("m")
	b.sees("#member", "Manta")
	b.press("m")
	change(func(d *Dive) { d.Arrived = true })
	b.until(`guide.className === "there"`)
	view.Store(nil)
	b.sees("#banners", "The node has stalled")
	b.until(`guide.className === "old"`)
}
