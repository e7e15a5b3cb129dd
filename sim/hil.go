package sim

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/port"
	"reefnode/sim/instrument"
	"reefnode/site/geo"
)

// HILOptions configure [HIL].
type HILOptions struct {
	Scene
	Seed uint64
	// URLs, the last for the camera; all but the first may be empty.
	Autopilot, Spectrometer, Downwelling, Feed string
	Instrument                                 instrument.Options
	// Link gives the vehicle's system id and its signing key.
	Link autopilot.Options
	// Attach says that there is an autopilot at its URL, so only sensors are played.
	Attach  bool
	Speedup float64
	// Lockstep holds a sped-up world back while the node is behind it.
	Lockstep bool
	Log      *slog.Logger
}

// Validate names the first setting that is out of range, by its flag.
func (o HILOptions) Validate() error {
	switch {
	case !(o.Speedup >= 0.1 && o.Speedup <= 1000):
		return errors.New("--speedup must be from 0.1 to 1000")
	case o.Spectrometer == "" && o.Instrument.Device != "":
		return errors.New("--device needs --spectrometer")
	case o.Spectrometer == "" && o.Feed == "" && o.Attach:
		return errors.New("--attach needs --spectrometer or --camera")
	case o.Downwelling != "" && o.Instrument.Device == "":
		return errors.New("--downwelling needs --device")
	}
	for _, f := range o.Faults {
		if o.Attach && f.Name != deadSensor && f.Name != deadCamera {
			return errors.New("with --attach, only the spectrometer and the camera can be made to --fail")
		}
	}
	return errors.Join(o.Scene.Validate(), o.Instrument.Validate())
}

// Flown is the truth at the end of [HIL].
type Flown struct {
	Distance float64    `json:"distance_m"`
	Duration float64    `json:"duration_s"`
	At       geo.LatLon `json:"at"`
	Depth    float64    `json:"depth_m"`
	Mode     string     `json:"mode"`
	Grounded float64    `json:"grounded_s"`
	Source   string     `json:"position_from"`
}

func (w *World) flown(source string) *Flown {
	return &Flown{w.Distance, w.Now.Seconds(), w.truth.At, w.truth.Depth, w.truth.Mode.String(), w.Grounded.Seconds(), source}
}

// HIL plays the sensors, and unless attached the autopilot, over real ports until
// ctx is cancelled, and returns what the vehicle really did.
func HIL(ctx context.Context, o HILOptions) (*Flown, error) {
	if o.Feed != "" {
		if o.Sensors = Both; o.Spectrometer == "" {
			o.Sensors = Camera
		}
	}
	w, err := loadWorld(o.Scene, !o.Attach)
	if err != nil {
		return nil, err
	}
	w.link = o.Link
	w = w.Launch(o.Start, o.Seed)
	link, err := port.Open(o.Autopilot, o.Log)
	if err != nil {
		return nil, err
	}
	defer link.Close()
	sensors, err := openPayload(w, o)
	if err != nil {
		return nil, err
	}
	defer sensors.close()
	if o.Attach {
		return follow(ctx, w, link, sensors, o), nil
	}
	return play(ctx, w, link, sensors, o), nil
}

// In lockstep the world runs no more than lead ahead of the node's last word,
// which leaves its heartbeat in time for the autopilot's failsafe. A node that
// stays silent for givenUp of real time is taken for dead.
const (
	lead    = 2 * time.Second
	givenUp = 3 * time.Second
)

func play(ctx context.Context, w *World, link *port.Port, sensors *payload, o HILOptions) *Flown {
	o.Log.Info("the simulated vehicle is armed in GUIDED", "at", o.Start, "speedup", o.Speedup)

	// A ticker drops ticks when it falls behind. The world then runs slower
	// than asked, and never in bursts that the node could not answer. Timers
	// are good to about a millisecond, so a faster world takes several steps a tick.
	steps := math.Ceil(o.Speedup * float64(2*time.Millisecond) / float64(Step))
	ticker := time.NewTicker(time.Duration(steps * float64(Step) / o.Speedup))
	defer ticker.Stop()
	var heard time.Duration
	var heardAt time.Time
	for mode := w.truth.Mode; ; {
		select {
		case <-ctx.Done():
			return w.flown("the simulated vehicle")
		case chunk := <-link.Received():
			w.Vehicle.Receive(chunk.Data)
			heard, heardAt = w.Now, time.Now()
		case <-ticker.C:
			for range int(steps) {
				if o.Lockstep && o.Speedup > 1 && w.Now-heard >= lead && time.Since(heardAt) < givenUp {
					break
				}
				mavlink, line := w.Step()
				link.Send(mavlink)
				sensors.step(line)
			}
			if w.truth.Mode != mode {
				mode = w.truth.Mode
				o.Log.Info("mode changed", "to", mode, "at", w.truth.At, "distance_m", int(w.Distance))
			}
		}
	}
}
