package check

import (
	"context"
	"fmt"
	"slices"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/port"
)

const (
	// listenAtLeast is after the first heartbeat: time for two of everyone else's.
	listenAtLeast = 2500 * time.Millisecond
	listenAtMost  = 8 * time.Second
)

// heard is the latest that the autopilot has said. A nil report never came.
type heard struct {
	heartbeat   *autopilot.Heartbeat
	position    *autopilot.Position
	gps         *autopilot.GPS
	battery     *autopilot.Battery
	rangefinder *autopilot.Range
	leak        bool
	params      map[string]float64
	neighbours  []autopilot.Neighbour
	counts      autopilot.Counts
}

func listen(ctx context.Context, url string, ids autopilot.Options) (*heard, error) {
	link, err := port.Open(url, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: check --autopilot, and that nothing else has the port", err)
	}
	defer link.Close()
	ids.Observer = true
	driver, h := autopilot.New(ids), &heard{params: map[string]float64{}}
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	began, first := time.Now(), time.Time{}
	for time.Since(began) < listenAtMost && (!h.complete() || time.Since(first) < listenAtLeast) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case chunk := <-link.Received():
			if h.heartbeat == nil {
				first = time.Now()
			}
			for _, r := range driver.Receive(chunk.Data) {
				h.note(r)
			}
		case <-ticker.C:
			driver.Tick(time.Since(began))
			for _, name := range h.unread() {
				driver.ReadParam(name)
			}
			link.Send(driver.Outgoing())
		}
	}
	h.counts = driver.Counts()
	return h, nil
}

func (h *heard) complete() bool { return h.heartbeat != nil && h.position != nil && h.unread() == nil }

func (h *heard) unread() (names []string) {
	if h.heartbeat != nil {
		for _, name := range needed[h.heartbeat.Kind] {
			if _, ok := h.params[name]; !ok {
				names = append(names, name)
			}
		}
	}
	return names
}

func (h *heard) note(r autopilot.Report) {
	switch r := r.(type) {
	case autopilot.Heartbeat:
		h.heartbeat = &r
	case autopilot.Position:
		h.position = &r
	case autopilot.GPS:
		h.gps = &r
	case autopilot.Battery:
		h.battery = &r
	case autopilot.Range:
		h.rangefinder = &r
	case autopilot.Leak:
		h.leak = true
	case autopilot.Param:
		h.params[r.Name] = r.Value
	case autopilot.Neighbour:
		if !slices.Contains(h.neighbours, r) {
			h.neighbours = append(h.neighbours, r)
		}
	}
}
