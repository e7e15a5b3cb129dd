package attach

import (
	"context"
	"log/slog"
	"time"

	"reefnode/drivers/spectrometer"
)

const (
	// recordLimit lets a dim RAMSES, or an STS held to 9600 baud, give its frames.
	recordLimit = 3 * time.Minute
	// refusalLimit is how long exposure control may take to make a panel usable.
	refusalLimit = 15 * time.Second
)

// Calibrated describes a calibration file, after a step.
type Calibrated struct {
	File     string   `json:"file"`
	Recorded string   `json:"recorded"`
	Device   string   `json:"device"`
	Serials  []string `json:"serials"`
	From     float64  `json:"from_nm"`
	To       float64  `json:"to_nm"`
	Ready    bool     `json:"ready"` // for a survey
	Water    bool     `json:"water_measured"`
	Notes    []string `json:"notes"`
}

// Calibrate records one reference into the step's calibration file.
func Calibrate(ctx context.Context, step spectrometer.Step, log *slog.Logger) (*Calibrated, error) {
	r, err := spectrometer.NewRecording(step)
	if err != nil {
		return nil, err
	}
	p, err := open(step.URLs(), false, 0, log)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	log.Info("recording; keep the sensor as it is", "reference", step.Reference)
	var lastGood time.Duration
	err = p.converse(ctx, r, recordLimit, func(now time.Duration, c Chunk) (bool, error) {
		if err := r.Receive(now, c.Port, c.Data, c.Fresh); err != nil {
			return false, err
		} else if r.Refused() == nil {
			lastGood = now
		} else if now-lastGood > refusalLimit {
			return false, r.Refused()
		}
		return r.Done(), nil
	})
	if err == nil {
		err = r.Save()
	}
	if err != nil {
		return nil, err
	}
	c := r.Calibration
	nm := c.Sensors[0].Wavelengths
	out := &Calibrated{
		File: step.Calibration, Recorded: step.Reference, Device: c.Device,
		From: nm[0], To: nm[len(nm)-1], Ready: c.Ready(), Water: c.Sensors[0].Deep != nil, Notes: append([]string{}, r.Notes...),
	}
	for _, s := range c.Sensors {
		out.Serials = append(out.Serials, s.Serial)
	}
	return out, nil
}
