package instrument_test

import (
	"errors"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"reefnode/drivers/spectrometer"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/sim/instrument"
)

var all = slices.Sorted(maps.Keys(setups))

// errorsOver returns the error of a settled spectrum over sand, then coral.
func (b *bench) errorsOver(s *spectrometer.Sensor) (errs [2]float64) {
	for i, truth := range [][]float32{sand, coral} {
		b.scene.Reflectance = truth
		got, err := s.Reflectance(b.settled(s), b.view())
		b.must(err)
		errs[i] = rmse(got, truth)
	}
	return errs
}

// With -v, these tests print the figures of docs/spectrometers.md.
func TestReflectanceIsRecovered(t *testing.T) {
	each(t, func(b *bench) {
		if b.device == instrument.Streaming { // its exposure is fixed for the panel
			b.scene.Depth, b.scene.Altitude = 1, 1
		}
		asClear := b.errorsOver(b.sensor())
		b.must(b.record(white, instrument.ShowWhite))
		b.must(b.record(water, instrument.ShowWhite))
		b.options.Attenuation = 0
		measured := b.errorsOver(b.sensor())
		b.Logf("%s: RMSE over sand and coral %.3f; with the water measured %.3f", b.Name(), asClear, measured)
		if asClear[0] > 0.035 || asClear[1] > 0.01 || measured[0] > 0.012 || measured[1] > 0.01 {
			b.Error("too great")
		}
	}, all...)
}

func TestMurkyWaterNeedsItsAttenuation(t *testing.T) {
	for _, name := range []string{"sts", "sts-pair"} {
		b := newBench(t, setups[name], 0.15).calibrate()
		asClear := b.errorsOver(b.sensor())
		b.options.Attenuation = 0.15
		given := b.errorsOver(b.sensor())
		b.options.Attenuation = 0
		_, err := spectrometer.New(b.options, library)
		b.refuses(err, "no measure of the water")
		b.must(b.record(water, instrument.ShowWhite))
		measured := b.errorsOver(b.sensor())
		t.Logf("%s over sand and coral: taken as clear %.3f, given %.3f, measured %.3f", name, asClear, given, measured)
		if given[0] > asClear[0]/2 || measured[0] > asClear[0]/2 {
			t.Errorf("%s: knowing the water does not halve the error", name)
		}
	}
}

func TestOnlyAPairFollowsACloud(t *testing.T) {
	each(t, func(b *bench) {
		for _, i := range b.instruments {
			i.Light = 0.5
		}
		got := b.errorsOver(b.sensor())[0]
		if b.Logf("RMSE over sand in half the light: %.3f", got); b.pair != (got < 0.025) {
			b.Error("only a pair should be unmoved")
		}
	}, "sts", "sts-pair", "ramses-pair")
}

// Going down, spectra must be rejected before they are noise.
func TestDeepWaterIsRejected(t *testing.T) {
	each(t, func(b *bench) {
		s, deepest := b.sensor(), 0.0
		b.scene.Reflectance = coral
		for b.scene.Depth = 1; b.scene.Depth < 30; b.scene.Depth++ {
			got, err := s.Reflectance(b.settled(s), b.view())
			if errors.Is(err, radiometry.Noisy) {
				b.Logf("usable to a depth of %g m, 2 m above coral", deepest)
				return
			}
			if b.must(err); rmse(got, coral) > 0.035 {
				b.Fatalf("at %g m a spectrum passed with an RMSE of %.3f", b.scene.Depth, rmse(got, coral))
			}
			deepest = b.scene.Depth
		}
		b.Error("never rejected")
	}, "line", "line-stream", "sts", "ramses")
}

// The spectrum after a change of exposure has the old one, and taken at its
// word would be several times too bright or too dark.
func TestExposureFollowsTheSeabedWithoutStaleSpectra(t *testing.T) {
	each(t, func(b *bench) {
		s, exposures := b.sensor(), map[time.Duration]bool{}
		for i := range 6 {
			b.scene.Reflectance = [][]float32{sand, coral}[i%2]
			began, passed := b.now, 0
			b.run(s, 6*time.Second, func(port int, data []byte) bool {
				for _, spectrum := range s.Receive(b.now, port, data, false) {
					if n, worst := b.worst(s, []spectrometer.Spectrum{spectrum}); b.now-spectrum.Age > began+100*time.Millisecond {
						passed, exposures[spectrum.Seabed.Exposure] = passed+n, true
						if worst > 0.035 {
							b.Errorf("RMSE %.3f at %v", worst, spectrum.Seabed.Exposure)
						}
					}
				}
				return false
			})
			if passed == 0 {
				b.Errorf("nothing passed over seabed %d", i)
			}
		}
		if len(exposures) < 2 {
			b.Errorf("the exposure stayed at %v", exposures)
		}
	}, "line", "sts", "ramses")
}

// The seabed's brightness tells the time, so a spectrum says when it was taken.
func TestAgeIsThatOfTheMiddleOfTheExposure(t *testing.T) {
	each(t, func(b *bench) {
		const slope = 0.02 // a second
		b.scene = instrument.Scene{Reflectance: seabed(func(float64) float64 { return 0.5 }), Depth: 1}
		s := b.sensor()
		b.settled(s)
		start, worst, count := b.now, 0.0, 0
		for b.now < start+15*time.Second {
			shade := 0.5 - slope*(b.now+20*time.Millisecond-start).Seconds()
			b.scene.Reflectance = seabed(func(float64) float64 { return shade })
			for _, spectrum := range b.spectra(s, time.Nanosecond) {
				got, err := s.Reflectance(spectrum, b.view())
				if b.must(err); b.now-spectrum.Age > start+time.Second {
					mean := 0.0
					for _, v := range got {
						mean += float64(v) / float64(len(got))
					}
					worst, count = max(worst, math.Abs((0.5-mean)/slope-(b.now-spectrum.Age-start).Seconds())), count+1
				}
			}
		}
		if b.Logf("%d spectra, timed to %.3f s", count, worst); count < 5 || worst > 0.1 {
			b.Error("too few, or mistimed")
		}
	}, "line", "line-stream", "sts", "ramses")
}

func TestGates(t *testing.T) {
	b := newBench(t, setups["sts-pair"], radiometry.ClearWater).calibrate()
	s, down, up := b.sensor(), b.instruments[0], b.instruments[1]
	good := b.settled(s)
	expect := func(spectrum spectrometer.Spectrum, v spectrometer.View, want error) {
		t.Helper()
		if _, err := s.Reflectance(spectrum, v); !errors.Is(err, want) {
			t.Errorf("%+v: got %v, want %v", v, err, want)
		}
	}
	expect(good, spectrometer.View{Altitude: 2, Depth: 3, Tilt: 19}, nil)
	expect(good, spectrometer.View{Altitude: 2, Depth: 3, Tilt: math.NaN()}, nil)
	expect(good, spectrometer.View{Altitude: 2, Depth: 3, Tilt: 21}, spectrometer.Tilted)
	expect(good, spectrometer.View{Altitude: 5.1, Depth: 3}, spectrometer.TooHigh)
	expect(good, spectrometer.View{Altitude: math.NaN(), Depth: 3}, spectrometer.NoAltitude)
	expect(good, spectrometer.View{Altitude: 2}, radiometry.Surfaced)

	down.Light = 1000
	expect(b.settled(s), b.view(), radiometry.Saturated)
	down.Light = 0
	expect(b.settled(s), b.view(), radiometry.Dark)
	down.Light = 1
	up.Hang(8 * time.Second)
	expect(b.settled(s), b.view(), spectrometer.NoDownwelling)

	b.options.AssumeAltitude = 2
	s = b.sensor()
	got, err := s.Reflectance(b.settled(s), spectrometer.View{Altitude: math.NaN(), Depth: 3})
	if err != nil || rmse(got, sand) > 0.025 {
		t.Errorf("with an assumed altitude: %v", err)
	}

	b.instruments[0], b.instruments[1] = up, down
	s = b.sensor()
	expect(b.settled(s), b.view(), spectrometer.WrongDevice)
	if _, err := s.Identified(); err == nil {
		t.Error("swapped ports were accepted")
	}
}
