package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/spectrometer"
	"reefnode/internal/whole"
	"reefnode/node"
	"reefnode/sim/ardusub"
	"reefnode/sim/seabed"
	"reefnode/site"
	"reefnode/site/geo"
)

// Step is how far the world moves at a time.
const Step = 100 * time.Millisecond

// Scene says what to replay.
type Scene struct {
	Site                     string
	TruthCover, TruthSpectra string // rasters; the second may be empty
	Start                    geo.LatLon
	Rate                     float64 // spectra a second, up to 10
	// Noise is the spectrometer's, in each band, as a share of the library's
	// brightest value.
	Noise float64
	// Sensors is what the vehicle carries: by default a spectrometer. See [Auto].
	Sensors string
	Camera  node.CameraOptions
	Conditions
}

// DefaultScene has the sensor's settings, and no files.
func DefaultScene() Scene { return Scene{Rate: 1, Noise: 0.003, Camera: node.DefaultCamera()} }

// Validate names the first setting that is out of range, by its flag.
func (s Scene) Validate() error {
	if !(s.Rate >= 0.1 && s.Rate <= 10) {
		return errors.New("--rate must be from 0.1 to 10")
	}
	if !(s.Noise >= 0 && s.Noise <= 1) {
		return errors.New("--noise must be from 0 to 1")
	}
	return cmp.Or(s.Camera.Validate(), s.validate())
}

// World is a vehicle with its sensors, over the truth.
type World struct {
	Site     *site.Site
	SiteFile []byte
	Truth    *Truth
	Vehicle  *ardusub.Vehicle

	Now time.Duration
	// Track is where the vehicle has really been, and Distance its length.
	Track    []geo.LatLon
	Distance float64
	// Grounded is how long the vehicle has spent touching the seabed.
	Grounded time.Duration

	scene   Scene
	link    autopilot.Options // how the vehicle appears on a real port
	truth   ardusub.Truth
	noise   *rand.Rand
	lens    *lens  // nil without a camera
	at      geo.XY // the last point of Track
	spectra int    // taken so far
}

// NewWorld loads a scene, and puts the vehicle at its start, armed and in GUIDED.
func NewWorld(scene Scene, seed uint64) (*World, error) {
	w, err := loadWorld(scene, true)
	if err != nil {
		return nil, err
	}
	return w.Launch(scene.Start, seed), nil
}

// loadWorld returns a world with no vehicle.
func loadWorld(scene Scene, checkStart bool) (*World, error) {
	s, file, err := site.Open(scene.Site)
	switch {
	case err != nil:
		return nil, err
	case s.Chart == nil:
		return nil, whole.Blame(scene.Site, site.ErrNoChart)
	case scene.Sensors != Auto:
	case s.Spectral == nil:
		scene.Sensors = Camera
	case s.Image != nil:
		scene.Sensors = Both
	}
	switch {
	case s.Spectral == nil && (scene.Sensors != Camera || scene.TruthSpectra != ""):
		return nil, fmt.Errorf("%s: it has no spectral library to simulate a spectrometer with: prepare it with --library", scene.Site)
	case len(s.Classes) == 0:
		return nil, fmt.Errorf("%s: it has no classes to draw photos of: prepare it with --classes, named as the truth's bands are", scene.Site)
	}
	if err := s.Chart.Require("start", s.Grid.Project(scene.Start)); checkStart && err != nil {
		return nil, whole.Blame(scene.Site, err)
	}
	truth, err := LoadTruth(s, scene.TruthCover, scene.TruthSpectra)
	if err != nil {
		return nil, err
	}
	return (&World{Site: s, SiteFile: file, Truth: truth}).With(scene), nil
}

// With returns a world with no vehicle, of the same site and truth, but with
// another scene's sensors and conditions.
func (w *World) With(scene Scene) *World {
	other := &World{Site: w.Site, SiteFile: w.SiteFile, Truth: w.Truth, scene: scene}
	if scene.Sensors == Camera || scene.Sensors == Both {
		if other.lens = w.lens; w.lens == nil {
			other.lens = &lens{painter: seabed.New(w.Site.Classes)}
		}
	}
	return other
}

// Scene returns what the world replays, with the sensors that it has.
func (w *World) Scene() Scene { return w.scene }

// Launch returns a new world over the same scene, with its own vehicle.
func (w *World) Launch(start geo.LatLon, seed uint64) *World {
	return w.LaunchIn(w.scene.Conditions, start, seed)
}

// LaunchIn is Launch, in other conditions.
func (w *World) LaunchIn(c Conditions, start geo.LatLon, seed uint64) *World {
	scene := w.scene
	scene.Conditions = c
	vehicle := c.launch(w.Site, start, seed, w.link)
	var camera *lens
	if w.lens != nil {
		camera = &lens{painter: w.lens.painter, rng: rand.New(rand.NewPCG(seed, 0x6c656e73))}
	}
	return &World{
		lens: camera,
		Site: w.Site, SiteFile: w.SiteFile, Truth: w.Truth, scene: scene, noise: rand.New(rand.NewPCG(seed, 0x6e6f6973)),
		Vehicle: vehicle, truth: vehicle.Truth(), Track: []geo.LatLon{start}, at: w.Site.Grid.Project(start),
	}
}

// Sense returns what the spectrometer reads at a point, or nil where the truth
// is missing.
func (w *World) Sense(p geo.XY, noise *rand.Rand) []float32 {
	spectrum := w.Truth.SpectrumAt(p)
	for b := range spectrum {
		spectrum[b] += float32(w.scene.Noise*noise.NormFloat64()) * w.Site.Spectral.Peak
	}
	return spectrum
}

// Step moves the world on, and returns what its autopilot and its spectrometer
// have sent. Where the truth is missing, the spectrometer sends nothing.
func (w *World) Step() (mavlink, line []byte) {
	w.scene.inject(w.Vehicle, w.Now)
	w.Now += Step
	w.Vehicle.Step(Step)
	return w.Vehicle.Outgoing(), w.moveTo(w.Vehicle.Truth(), Step)
}

// moveTo notes where the vehicle has got to in dt, and returns the spectrometer's
// line if one is due.
func (w *World) moveTo(truth ardusub.Truth, dt time.Duration) (line []byte) {
	if w.truth = truth; truth.Altitude <= 0 {
		w.Grounded += dt
	}
	p := w.Site.Grid.Project(truth.At)
	if w.Track == nil {
		w.Track, w.at = []geo.LatLon{truth.At}, p
	} else if moved := p.Distance(w.at); moved > 0.5 {
		w.Track, w.Distance, w.at = append(w.Track, truth.At), w.Distance+moved, p
	}
	if due := int(w.Now.Seconds()*w.scene.Rate + 1e-6); due > w.spectra && w.scene.Sensors != Camera {
		w.spectra = due
		if spectrum := w.Sense(p, w.noise); spectrum != nil && !w.scene.failing(deadSensor, w.Now) {
			line = spectrometer.AppendLine(nil, spectrum)
		}
	}
	return line
}
