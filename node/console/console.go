package console

import (
	"crypto/rand"
	"image"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"reefnode/report/picture"
	"reefnode/site"
)

const (
	// keptLines is how many lines of the event list are kept.
	keptLines = 40
	// farewell is how long a closing console stays up for a page that is open,
	// which polls twice a second, to see how the survey ended.
	farewell = 1200 * time.Millisecond
)

// Console is a running server.
type Console struct {
	options Options
	url     string
	server  *http.Server
	site    *site.Site
	prior   image.Image
	painter *painter
	actions chan Action
	// boot tells a page that it is talking to another process than before.
	boot   string
	opened time.Time

	// mu is never held across anything that could wait.
	mu        sync.Mutex
	view      View
	published time.Time
	polled    time.Time
	lines     []line
	spectrum  reading[[]float32]
	photo     reading[[]byte]
	track     track
	tickets   []ticket
}

type line struct {
	Level Level         `json:"level"`
	Text  string        `json:"text"`
	When  time.Duration `json:"when"`
}

// reading is a sensor's latest. Number counts them.
type reading[T any] struct {
	Values T             `json:"values"`
	Number int           `json:"number"`
	When   time.Duration `json:"when"`
}

// Open starts to serve. It draws the site's prior, which the
// caller may then drop. With the address [Off] it returns nil.
func Open(o Options, s *site.Site) (*Console, error) {
	if o.Address == Off {
		return nil, nil
	}
	listener, g, err := listen(o)
	if err != nil {
		return nil, err
	}
	c := &Console{
		options: o, url: urlOf(listener), site: s, prior: picture.Prior(s), painter: newPainter(),
		actions: make(chan Action), boot: rand.Text(), opened: time.Now(),
	}
	c.published = c.opened
	c.server = &http.Server{
		Handler:  c.routes(g),
		ErrorLog: slog.NewLogLogger(o.Log.Handler(), slog.LevelWarn),
		// A browser that has stalled gives its connection back.
		ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 20 * time.Second, MaxHeaderBytes: 16 << 10,
	}
	go c.server.Serve(listener) //nolint:errcheck // it retries whatever can be retried, and ends with Close
	return c, nil
}

// Announce logs where the console is. Call it once nothing else can fail to start.
func (c *Console) Announce() {
	switch {
	case c == nil:
	case c.options.TokenFile != "":
		c.options.Log.Info("console", "url", c.url, "token_file", c.options.TokenFile)
	default:
		c.options.Log.Info("console", "url", c.url)
	}
}

// URL is where the page is.
func (c *Console) URL() string { return c.url }

// Close stops the server, a moment later if a page is open.
func (c *Console) Close() {
	if c == nil {
		return
	}
	var watched bool
	if c.locked(func() { watched = time.Since(c.polled) < farewell }); watched {
		time.Sleep(farewell)
	}
	c.server.Close()
}

func (c *Console) locked(do func()) {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		do()
	}
}

// clock is what the page measures ages by. Unlike a board's date, it never jumps.
func (c *Console) clock() time.Duration { return time.Since(c.opened) }

// Publish replaces the view, and extends each member's track. The page calls
// itself stale after three seconds without one.
func (c *Console) Publish(v View) {
	c.locked(func() {
		c.view, c.published = v, time.Now()
		for _, m := range v.Members {
			if m.At != nil {
				c.track.add(m.ID, *m.At)
			}
		}
	})
}

// Say adds a line to the list of events.
func (c *Console) Say(level Level, text string) {
	c.locked(func() { c.lines = append(last(c.lines, keptLines-1), line{level, text, c.clock()}) })
}

// ShowSpectrum shows a reflectance on the site's wavelengths. It is not copied.
func (c *Console) ShowSpectrum(values []float32) {
	c.locked(func() { c.spectrum = reading[[]float32]{values, c.spectrum.Number + 1, c.clock()} })
}

// ShowPhoto shows a picture's file. It is not copied.
func (c *Console) ShowPhoto(file []byte) {
	c.locked(func() { c.photo = reading[[]byte]{file, c.photo.Number + 1, c.clock()} })
}

func last[T any](all []T, n int) []T { return all[max(0, len(all)-n):] }
