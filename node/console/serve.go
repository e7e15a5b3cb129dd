package console

import (
	"embed"
	"encoding/json"
	"io/fs"
	"net/http"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"reefnode/site/geo"
)

//go:embed page
var files embed.FS

func (c *Console) routes(g *guard) http.Handler {
	page, _ := fs.Sub(files, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /register_service", serveRegistration)
	for pattern, serve := range map[string]http.HandlerFunc{
		"GET /api/site": c.serveSite, "GET /api/state": c.serveState, "GET /api/photo": c.servePhoto,
		"GET /api/layer": c.serveLayer, "GET /api/place": c.servePlace, "POST /api/action": c.serveAction,
	} {
		mux.Handle(pattern, g.private(serve))
	}
	return g.open(mux)
}

func reply(w http.ResponseWriter, value any) {
	text, err := json.Marshal(value)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(text) // a page that has gone will ask again
}

// serveRegistration is what BlueOS asks of an extension, to put it in its menu.
func serveRegistration(w http.ResponseWriter, _ *http.Request) {
	version := "unknown"
	if build, ok := debug.ReadBuildInfo(); ok {
		version = build.Main.Version
	}
	reply(w, map[string]any{
		"name": "reefnode", "description": "The live habitat map, and orders for the survey", "icon": "mdi-map-search",
		"company": "reefnode", "version": version, "webpage": "", "api": "", "new_page": false, "works_in_relative_paths": true,
	})
}

func (c *Console) serveSite(w http.ResponseWriter, _ *http.Request) {
	s := c.site
	var wavelengths []float64
	if s.Spectral != nil {
		wavelengths = s.Spectral.Wavelengths
	}
	reply(w, map[string]any{"name": s.Name, "synthetic": s.Synthetic, "grid": s.Grid, "wavelengths": wavelengths})
}

// state is all that a page polls for. Its times are the console's clock.
type state struct {
	View
	Boot     string             `json:"boot"`
	Now      time.Duration      `json:"now"`
	Age      time.Duration      `json:"age"` // of the view
	Lines    []line             `json:"lines"`
	Tickets  []ticket           `json:"tickets"`
	Track    stretch            `json:"track"`
	Spectrum reading[[]float32] `json:"spectrum"`
	Photo    reading[[]byte]    `json:"photo"` // without the file
}

func (c *Console) serveState(w http.ResponseWriter, r *http.Request) {
	var s state
	edition, from := int(number(r, "edition")), int(number(r, "from"))
	c.locked(func() {
		c.polled = time.Now()
		s = state{
			c.view, c.boot, c.clock(), time.Since(c.published),
			c.lines, slices.Clone(last(c.tickets, 12)), c.track.since(edition, from), c.spectrum, c.photo,
		}
	})
	s.Photo.Values = nil
	reply(w, s)
}

func (c *Console) servePhoto(w http.ResponseWriter, r *http.Request) {
	var file []byte
	if c.locked(func() { file = c.photo.Values }); file == nil {
		http.NotFound(w, r)
		return
	}
	// Whatever the camera gave, it is not to be taken for a page.
	w.Header().Set("Content-Type", "image/jpeg")
	_, _ = w.Write(file)
}

// number returns a parameter of the query, or 0.
func number(r *http.Request, name string) float64 {
	v, _ := strconv.ParseFloat(r.URL.Query().Get(name), 64)
	return v
}

func point(r *http.Request, x, y string) geo.XY { return geo.XY{X: number(r, x), Y: number(r, y)} }
