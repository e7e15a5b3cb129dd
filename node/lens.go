package node

import (
	"errors"
	"fmt"
	"math"
	"time"

	"reefnode/models/photo"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
)

// CameraOptions are a camera's settings, which a survey does not keep.
type CameraOptions struct {
	URL     string
	Every   time.Duration // between photos
	Latency time.Duration // from the exposure to a frame's first byte
	QuotaMB float64       // for the photos that are kept
	Gates   photo.Gates
	loop.Camera
}

// DefaultCamera has no URL.
func DefaultCamera() CameraOptions {
	return CameraOptions{Every: 2 * time.Second, QuotaMB: 2000, Gates: photo.DefaultGates(), Camera: loop.Camera{MaxAltitude: 10, MaxTilt: 30}}
}

// Validate names the first setting that is out of range, by its flag.
func (o CameraOptions) Validate() error {
	switch arm := o.LeverArm; {
	case o.Every < 100*time.Millisecond || o.Every > 15*time.Second:
		return errors.New("--photo-every must be from 0.1 to 15 seconds")
	case o.Latency < 0 || o.Latency > 10*time.Second:
		return errors.New("--camera-latency must be from 0 to 10 seconds")
	case !(o.QuotaMB >= 0 && o.QuotaMB <= 1e9):
		return errors.New("--photo-quota must be a number of megabytes")
	case !(o.MaxAltitude >= 0 && o.MaxTilt >= 0):
		return errors.New("--camera-max-altitude and --camera-max-tilt must not be negative")
	case !(math.Hypot(math.Hypot(arm[0], arm[1]), arm[2]) <= 50):
		return errors.New("--camera-lever-arm must be at most 50 metres long")
	}
	return o.Gates.Validate()
}

// Lens turns frames into the loop's events. It is not safe for concurrent use.
type Lens struct {
	model *photo.Model // nil if the site has none
	Gates photo.Gates
}

// NewLens loads a site's image model, or says why a survey cannot take photos.
func NewLens(s *site.Site, mission survey.Mission, o CameraOptions) (*Lens, error) {
	switch {
	case mission.Model == "paper":
		return nil, errors.New("--model paper takes only spectra, not photos")
	case s.Image == nil && o.QuotaMB == 0:
		return nil, errors.New("the site has no image model, so photos must be kept: raise --photo-quota")
	case mission.SensorTimeout > 0 && mission.SensorTimeout < 2*o.Every:
		return nil, fmt.Errorf("a --sensor-timeout of %v would end the survey between photos %v apart", mission.SensorTimeout, o.Every)
	}
	model, err := photo.OfSite(s)
	return &Lens{model, o.Gates}, err
}

// Examine is slow, and must not run on the loop's goroutine.
func (l *Lens) Examine(file []byte, instant time.Duration) loop.Photo {
	cover, err := l.model.Examine(file, l.Gates)
	return loop.Photo{
		Instant: instant, Fault: err, Decoded: !photo.Unreadable(err),
		File: file, Checksum: survey.Checksum(file), Cover: cover,
	}
}

// shutter picks from a camera's frames one in each interval. It lets one come a
// little early, so that a camera that keeps the same time loses none.
type shutter struct{ every, due time.Duration }

func (s *shutter) takes(instant time.Duration) bool {
	if instant < s.due {
		return false
	}
	s.due = max(s.due+s.every, instant+s.every*3/4)
	return true
}

// AllowUnclassified gives a site that has no classes two blank ones. A survey of
// it can then be planned, and its photos classified afterwards.
func AllowUnclassified(s *site.Site) {
	if len(s.Classes) == 0 {
		s.Classes = []string{"unknown 1", "unknown 2"}
	}
}
