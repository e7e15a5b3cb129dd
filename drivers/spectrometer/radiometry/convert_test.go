package radiometry

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"testing"
	"time"

	"reefnode/drivers/spectrometer/device"
	"reefnode/site"
)

var library = &site.Spectral{Wavelengths: []float64{490, 495, 500}}

// flat is a sensor of 30 pixels from 480 nm, whose panel gave 1000 counts a second.
func flat() *Calibration {
	all := func(v float64) []float64 { return slices.Repeat([]float64{v}, 30) }
	return &Calibration{Format: format, Device: STS, Panel: 0.5, WhiteDepth: 1, Sensors: []*Sensor{{
		FullScale: 4095, Wavelengths: device.Wavelengths([]float64{480, 1}, 0, 30),
		Dark: all(100), DarkRate: all(20), Noise: 1, White: &Reference{Signal: all(1000)},
	}}}
}

func TestWorkedExample(t *testing.T) {
	c, err := NewConverter(flat(), library, 0.1)
	if err != nil {
		t.Fatal(err)
	}
	frame := device.Frame{Counts: slices.Repeat([]float32{310}, 30), Exposure: time.Second / 2}
	frame.Counts[0] = 4095 // a hot pixel is not saturation
	got, err := c.Reflectance(frame, device.Frame{}, View{Depth: 3, Altitude: 2, Tilt: 60})
	// The signal is (310 − 100 − 10)/0.5, and a perfect reflector's 2000·e^(−0.1·2).
	// The path is 2 m down and 4 m back, where u = 0.0439 gives Ku = 0.1006.
	const glow = 0.0145
	if want := glow + (400/(2000*math.Exp(-0.2))-glow)*math.Exp(0.2+4*0.1006); err != nil || math.Abs(float64(got[0])-want) > 1e-4 {
		t.Errorf("got %v, %v; want %.4f", got, err, want)
	}
}

func FuzzCalibration(f *testing.F) {
	seed, _ := json.Marshal(flat())
	f.Add(seed)
	f.Add(bytes.Replace(seed, []byte(`[0,0]`), []byte(`[14,30]`), 1))
	f.Add(bytes.Replace(seed, []byte(`"sensors":[`), []byte(`"sensors":[null,`), 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		cal, err := Decode(bytes.NewReader(data))
		if err != nil {
			return
		}
		c, err := NewConverter(cal, library, 0)
		if err != nil {
			return
		}
		var frames [2]device.Frame
		for i, s := range cal.Sensors {
			frames[i].Counts = slices.Repeat([]float32{500}, len(s.Dark))
		}
		if got, err := c.Reflectance(frames[0], frames[1], View{Depth: 2, Altitude: 1}); err == nil && len(got) != 3 {
			t.Fatalf("got %v", got)
		}
	})
}
