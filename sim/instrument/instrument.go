package instrument

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"time"

	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/radiometry"
)

// What an instrument can be shown.
const (
	ShowSeabed = "seabed"
	ShowDark   = "dark"  // capped
	ShowWhite  = "white" // over a 99% panel, at PanelDepth
)

// Streaming is a line-format board that sends unasked, at a fixed exposure. The
// board called radiometry.Line waits for SPEC.READ? and obeys SPEC.INTEG.
const Streaming = "line-stream"

// Devices lists the kinds of instrument.
var Devices = []string{radiometry.Line, Streaming, radiometry.STS, radiometry.RAMSES}

// Options describe an instrument and its day. All but Device and Water may be
// changed while it runs.
type Options struct {
	Device     string
	Show       string
	PanelDepth float64 // m
	Light      float64 // as a share of a clear noon's
	Water      float64 // downward attenuation at 490 nm, 1/m
}

// DefaultOptions names no device.
func DefaultOptions() Options {
	return Options{Show: ShowSeabed, PanelDepth: 1, Light: 1, Water: radiometry.ClearWater}
}

// Validate names the first setting that is out of range, by its flag.
func (o Options) Validate() error {
	switch {
	case o.Device == "" && o != DefaultOptions() && o != Options{}:
		return errors.New("--show, --panel-depth, --light and --water need --device")
	case o.Device == "":
	case !(o.PanelDepth >= 0 && o.PanelDepth <= 100):
		return errors.New("--panel-depth must be from 0 to 100")
	case !(o.Light >= 0 && o.Light <= 1000):
		return errors.New("--light must be from 0 to 1000")
	case !(o.Water >= 0.02 && o.Water <= 1):
		return errors.New("--water must be from 0.02 to 1")
	}
	return nil
}

// firmware speaks one protocol.
type firmware interface {
	receive(data []byte)
	step()
}

// Instrument is one simulated spectrometer.
type Instrument struct {
	Options
	detector
	// HostBaud is the speed of the port that it is plugged into. At any but its
	// own, both ends hear garbage. With 0 the two always agree.
	HostBaud int

	wavelengths []float64
	up          bool
	random      *rand.Rand
	firmware    firmware
	baud        int

	now, hungUntil time.Duration
	taking         *exposure
	wire           []parcel
}

// exposure is a spectrum being taken. It sees the scene of its middle.
type exposure struct {
	middle, end, length time.Duration
	counts              []float32
	done                func(counts []float32)
}

// parcel is bytes on their way.
type parcel struct {
	data    []byte
	baud    int
	arrives time.Duration
}

// New returns an instrument that has just been powered. Scenes give reflectance
// at the wavelengths given here. One that looks up measures downwelling light.
// The seed is of its noise: every instrument of a kind has the same calibration.
func New(o Options, wavelengths []float64, seed uint64, up bool) *Instrument {
	i := &Instrument{Options: o, detector: newDetector(o, up), wavelengths: wavelengths, up: up}
	i.random = rand.New(rand.NewPCG(seed, uint64(i.Serial[len(i.Serial)-1])))
	i.PowerCut()
	return i
}

// PowerCut makes it forget its settings and whatever it was doing.
func (i *Instrument) PowerCut() {
	i.taking, i.wire, i.hungUntil = nil, nil, 0
	switch i.Device {
	case radiometry.STS:
		i.firmware = newSTS(i)
	case radiometry.RAMSES:
		i.firmware = newRAMSES(i)
	default:
		i.firmware = newBoard(i)
	}
}

// Hang makes it deaf and mute for a while, from the middle of what it was sending.
func (i *Instrument) Hang(d time.Duration) {
	if i.hungUntil, i.taking = i.now+d, nil; len(i.wire) > 0 {
		first := i.wire[0]
		i.wire = []parcel{{first.data[:len(first.data)/2], first.baud, i.now}}
	}
}

// Receive takes bytes from the host, at the time of the last Step.
func (i *Instrument) Receive(data []byte) {
	if i.now >= i.hungUntil && len(data) > 0 {
		i.firmware.receive(i.heard(data, i.baud))
	}
}

// Step moves on to now, over a scene, and returns the bytes that have reached
// the host.
func (i *Instrument) Step(now time.Duration, s Scene) (out []byte) {
	if i.now = now; now >= i.hungUntil {
		i.firmware.step()
	}
	if e := i.taking; e != nil && now >= e.middle {
		if e.counts == nil {
			e.counts = i.expose(s, e.length)
		}
		if now >= e.end {
			i.taking = nil
			e.done(e.counts)
		}
	}
	for len(i.wire) > 0 && i.wire[0].arrives <= now {
		out, i.wire = append(out, i.heard(i.wire[0].data, i.wire[0].baud)...), i.wire[1:]
	}
	return out
}

// take begins an exposure, after a delay.
func (i *Instrument) take(delay, length time.Duration, done func([]float32)) {
	start := i.now + delay
	i.taking = &exposure{middle: start + length/2, end: start + length, length: length, done: done}
}

func (i *Instrument) send(data []byte) {
	start := i.now
	if len(i.wire) > 0 {
		start = max(start, i.wire[len(i.wire)-1].arrives)
	}
	i.wire = append(i.wire, parcel{data, i.baud, start + device.Transfer(len(data), i.baud)})
}

// heard returns data, or garbage if the instrument's speed was not the host's.
func (i *Instrument) heard(data []byte, baud int) []byte {
	if cmp.Or(i.HostBaud, baud) == baud {
		return data
	}
	garbage := make([]byte, len(data)/2)
	for j := range garbage {
		garbage[j] = byte(i.random.Uint32())
	}
	return garbage
}
