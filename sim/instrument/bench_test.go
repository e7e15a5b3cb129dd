package instrument_test

import (
	"math"
	"path/filepath"
	"testing"
	"time"

	"reefnode/drivers/spectrometer"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/sim/instrument"
	"reefnode/sim/reef"
	"reefnode/site"
)

var library = &site.Spectral{Wavelengths: reef.Wavelengths(), Peak: 0.55}

func seabed(f func(nm float64) float64) (r []float32) {
	for _, nm := range library.Wavelengths {
		r = append(r, float32(f(nm)))
	}
	return r
}

func bell(nm, centre, width float64) float64 {
	return math.Exp(-(nm - centre) * (nm - centre) / width / width)
}

var (
	sand  = seabed(func(nm float64) float64 { return 0.3 + 0.2*(nm-420)/260 - 0.05*bell(nm, 675, 15) })
	coral = seabed(func(nm float64) float64 { return 0.04 + 0.09*bell(nm, 600, 45) + 0.04*bell(nm, 648, 12) })
)

func rmse(got, want []float32) float64 {
	sum := 0.0
	for i := range want {
		sum += math.Pow(float64(got[i]-want[i]), 2)
	}
	return math.Sqrt(sum / float64(len(want)))
}

// setup is a kind of device, alone or with a downwelling twin.
type setup struct {
	device string
	pair   bool
}

var setups = map[string]setup{
	"line": {radiometry.Line, false}, "line-stream": {instrument.Streaming, false},
	"sts": {radiometry.STS, false}, "sts-pair": {radiometry.STS, true},
	"ramses": {radiometry.RAMSES, false}, "ramses-pair": {radiometry.RAMSES, true},
}

// bench wires instruments to the drivers, on a simulated clock.
type bench struct {
	*testing.T
	setup
	instruments []*instrument.Instrument
	options     spectrometer.Options
	scene       instrument.Scene
	now         time.Duration
	baud        int
	// meddle, if set, changes the bytes that reach the drivers.
	meddle func([]byte) []byte
}

func newBench(t *testing.T, s setup, water float64) *bench {
	b := &bench{T: t, setup: s, baud: 115200, scene: instrument.Scene{Reflectance: sand, Altitude: 2, Depth: 3}}
	b.options = spectrometer.Options{URL: "serial:down:115200", Calibration: filepath.Join(t.TempDir(), "calibration.json")}
	if s.device == radiometry.RAMSES {
		b.options.URL, b.baud = "serial:down:9600", 9600
	}
	if s.pair {
		b.options.Downwelling = "serial:up" + b.options.URL[len("serial:down"):]
	}
	o := instrument.DefaultOptions()
	o.Device, o.Water = s.device, water
	for port := range b.options.URLs() {
		b.instruments = append(b.instruments, instrument.New(o, library.Wavelengths, 1, port == spectrometer.Downwelling))
	}
	return b
}

type talker interface {
	Tick(time.Duration)
	Outgoing(int) ([]byte, int)
}

// run steps everything until receive returns true, and reports whether it did.
func (b *bench) run(d talker, limit time.Duration, receive func(port int, data []byte) bool) bool {
	for end := b.now + limit; b.now < end; {
		b.now += 20 * time.Millisecond
		d.Tick(b.now)
		for port, i := range b.instruments {
			data := i.Step(b.now, b.scene)
			if b.meddle != nil && data != nil {
				data = b.meddle(data)
			}
			done := data != nil && receive(port, data)
			data, baud := d.Outgoing(port)
			if baud != 0 {
				i.HostBaud = baud
			}
			if i.Receive(data); done {
				return true
			}
		}
	}
	return false
}

// show plugs the instruments into newly opened ports, facing something.
func (b *bench) show(what string, depth float64) {
	for _, i := range b.instruments {
		i.Show, i.PanelDepth, i.HostBaud = what, depth, b.baud
	}
}

func (b *bench) record(step spectrometer.Step, show string) error {
	step.Options = b.options
	if err := step.Validate(); err != nil {
		return err
	}
	r, err := spectrometer.NewRecording(step)
	if err != nil {
		return err
	}
	b.show(show, step.Depth)
	b.run(r, 40*time.Second, func(port int, data []byte) bool {
		err = r.Receive(b.now, port, data, false)
		return err != nil || r.Done()
	})
	switch {
	case err != nil:
		return err
	case r.Done():
		return r.Save()
	case r.Refused() == nil:
		b.Fatalf("%s never finished: %+v", step.Reference, r.Status()[0].Problem)
	}
	return r.Refused()
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// first returns the step that begins this device's calibration.
func (b *bench) first() spectrometer.Step {
	step := spectrometer.Step{Reference: spectrometer.Dark, Device: b.device}
	switch b.device {
	case radiometry.RAMSES:
		step = spectrometer.Step{Reference: spectrometer.Factory}
		for _, i := range b.instruments {
			ini, err := i.WriteFactory(b.TempDir())
			b.must(err)
			step.TriOS = append(step.TriOS, ini)
		}
	case radiometry.Line:
		step.Board = radiometry.Board{Request: "SPEC.READ?", ExposureCommand: "SPEC.INTEG"}
		fallthrough
	case instrument.Streaming:
		step.Device, step.Polynomial, step.Board.FullScale = radiometry.Line, b.instruments[0].Polynomial, 1023
	}
	return step
}

var (
	white = spectrometer.Step{Reference: spectrometer.White, Depth: 1, Panel: 0.99}
	water = spectrometer.Step{Reference: spectrometer.Water, Depth: 4}
)

// calibrate does the least that a user must. A pair of RAMSES needs no panel.
func (b *bench) calibrate() *bench {
	show := instrument.ShowDark
	if b.device == radiometry.RAMSES {
		show = instrument.ShowSeabed
	}
	b.must(b.record(b.first(), show))
	if b.device != radiometry.RAMSES || !b.pair {
		b.must(b.record(white, instrument.ShowWhite))
	}
	b.options.Attenuation = radiometry.ClearWater
	return b
}

func (b *bench) sensor() *spectrometer.Sensor {
	s, err := spectrometer.New(b.options, library)
	b.must(err)
	b.show(instrument.ShowSeabed, 0)
	return s
}

func (b *bench) view() spectrometer.View {
	return spectrometer.View{Altitude: b.scene.Altitude, Depth: b.scene.Depth}
}

// spectra returns all that come in so long.
func (b *bench) spectra(s *spectrometer.Sensor, d time.Duration) (all []spectrometer.Spectrum) {
	b.run(s, d, func(port int, data []byte) bool {
		all = append(all, s.Receive(b.now, port, data, false)...)
		return false
	})
	return all
}

// settled returns a spectrum that was taken once the exposure had settled.
func (b *bench) settled(s *spectrometer.Sensor) spectrometer.Spectrum {
	b.Helper()
	all := b.spectra(s, 8*time.Second)
	if len(all) == 0 {
		b.Fatalf("no spectra; problem %q", s.Status()[0].Problem)
	}
	return all[len(all)-1]
}

// worst returns how many spectra pass the gates, and their greatest error.
func (b *bench) worst(s *spectrometer.Sensor, all []spectrometer.Spectrum) (passed int, worst float64) {
	for _, spectrum := range all {
		if got, err := s.Reflectance(spectrum, b.view()); err == nil {
			passed, worst = passed+1, max(worst, rmse(got, b.scene.Reflectance))
		}
	}
	return passed, worst
}

func each(t *testing.T, test func(*bench), names ...string) {
	for _, name := range names {
		t.Run(name, func(t *testing.T) { test(newBench(t, setups[name], radiometry.ClearWater).calibrate()) })
	}
}
