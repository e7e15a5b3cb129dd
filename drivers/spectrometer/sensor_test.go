package spectrometer

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/drivers/spectrometer/radiometry"
)

func TestReflectancePassesThroughUnchanged(t *testing.T) {
	s, err := New(Options{URL: "serial:x:9600"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	spectra := s.Receive(time.Second, Seabed, []byte("5\n0.25,-0.5,\n0.25,-0.5,\nx\n"), true)
	if len(spectra) != 3 || !errors.Is(spectra[2].Fault(), Unreadable) {
		t.Fatalf("got %+v", spectra)
	}
	for i, v := range []View{{Altitude: math.NaN()}, {Altitude: 50, Tilt: 80}} {
		if got, err := s.Reflectance(spectra[i], v); err != nil || !slices.Equal(got, []float32{0.25, -0.5}) {
			t.Errorf("got %v, %v", got, err)
		}
	}
	// The first line began 24 bytes ago.
	if spectra[0].Age != 25*time.Millisecond {
		t.Errorf("its age is %v", spectra[0].Age)
	}
	s.Tick(time.Minute)
	if sent, _ := s.Outgoing(Seabed); sent != nil {
		t.Errorf("it sent %q", sent)
	}
}

func TestReflectanceOnRequestAndWithLimits(t *testing.T) {
	s, _ := New(Options{URL: "tcp:x:1", Request: "READ", MaxTilt: 10}, nil)
	s.Tick(0)
	if sent, _ := s.Outgoing(Seabed); string(sent) != "READ\n" {
		t.Errorf("it sent %q", sent)
	}
	spectra := s.Receive(time.Second, Seabed, []byte("0.5\n"), false)
	if _, err := s.Reflectance(spectra[0], View{Tilt: 11}); !errors.Is(err, Tilted) || spectra[0].Age != time.Second/2 {
		t.Errorf("got %v, aged %v", err, spectra[0].Age)
	}
}

func TestMisuseNamesItsFlag(t *testing.T) {
	for want, o := range map[string]Options{
		"need --spectrometer": {Calibration: "c"},
		"need --calibration":  {URL: "a", Downwelling: "b"},
		"port of its own":     {URL: "a", Downwelling: "a", Calibration: "c"},
		"--attenuation must":  {URL: "a", Calibration: "c", Attenuation: math.NaN()},
		"--max-tilt must":     {URL: "a", MaxTilt: -1},
	} {
		if err := o.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzBoard(f *testing.F) {
	f.Add([]byte("1,2\n1023,1023\n0,0\n-5\n3,900,900\nx\n1,1\n"), byte(4))
	f.Fuzz(func(t *testing.T, data []byte, size byte) {
		b, now := newBoard(radiometry.Board{Request: "R", ExposureCommand: "E", FullScale: 1023}, 9600), time.Duration(0)
		for piece := range slices.Chunk(data, int(size)+1) {
			now += 300 * time.Millisecond
			b.Tick(now)
			b.Outgoing()
			for _, frame := range b.Receive(now, piece) {
				if frame.Age < 0 || frame.Exposure <= 0 || frame.Exposure > time.Second {
					t.Fatalf("age %v, exposure %v", frame.Age, frame.Exposure)
				}
			}
		}
	})
}

func FuzzWavelengths(f *testing.F) {
	f.Add("400.5, 410;420\r\n430\tNaN")
	f.Fuzz(func(t *testing.T, text string) {
		if nm, err := ParseNumbers(text); err == nil && radiometry.CheckWavelengths(nm) == nil && !(slices.IsSorted(nm) && nm[0] >= 100) {
			t.Fatalf("accepted %v", nm)
		}
	})
}
