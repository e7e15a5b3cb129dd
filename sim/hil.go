package sim

import (
	"context"
	"log/slog"
	"math"
	"time"

	"reefnode/drivers/port"
	"reefnode/site/geo"
)

// HILOptions configure [HIL].
type HILOptions struct {
	Scene
	Seed                    uint64
	Autopilot, Spectrometer string // URLs; the second may be empty
	Speedup                 float64
	Log                     *slog.Logger
}

// Flown is the truth at the end of [HIL].
type Flown struct {
	Distance float64    `json:"distance_m"`
	Duration float64    `json:"duration_s"`
	At       geo.LatLon `json:"at"`
	Mode     string     `json:"mode"`
}

// HIL plays the autopilot and the spectrometer over real ports until ctx is
// cancelled, and returns what the vehicle really did.
func HIL(ctx context.Context, o HILOptions) (*Flown, error) {
	w, err := NewWorld(o.Scene, o.Seed)
	if err != nil {
		return nil, err
	}
	link, err := port.Open(o.Autopilot, o.Log)
	if err != nil {
		return nil, err
	}
	defer link.Close()
	var sensor *port.Port
	var requests <-chan port.Chunk
	if o.Spectrometer != "" {
		if sensor, err = port.Open(o.Spectrometer, o.Log); err != nil {
			return nil, err
		}
		defer sensor.Close()
		requests = sensor.Received()
	}
	o.Log.Info("the simulated vehicle is armed in GUIDED", "at", o.Start, "speedup", o.Speedup)

	// A ticker drops ticks when it falls behind. The world then runs slower
	// than asked, and never in bursts that the node could not answer. Timers
	// are good to about a millisecond, so a faster world takes several steps a tick.
	steps := math.Ceil(o.Speedup * float64(2*time.Millisecond) / float64(step))
	ticker := time.NewTicker(time.Duration(steps * float64(step) / o.Speedup))
	defer ticker.Stop()
	for mode := w.Vehicle.Truth().Mode; ; {
		select {
		case <-ctx.Done():
			return &Flown{w.Distance, w.Now.Seconds(), w.Vehicle.Truth().At, mode.String()}, nil
		case chunk := <-link.Received():
			w.Vehicle.Receive(chunk.Data)
		case <-requests: // this spectrometer streams unasked
		case <-ticker.C:
			for range int(steps) {
				mavlink, line := w.Step()
				if link.Send(mavlink); sensor != nil {
					sensor.Send(line)
				}
			}
			if now := w.Vehicle.Truth(); now.Mode != mode {
				mode = now.Mode
				o.Log.Info("mode changed", "to", mode, "at", now.At, "distance_m", int(w.Distance))
			}
		}
	}
}
