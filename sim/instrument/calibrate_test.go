package instrument_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"reefnode/drivers/spectrometer"
	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/sim/instrument"
	"reefnode/site"
)

func (b *bench) refuses(err error, cause string) {
	b.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		b.Errorf("got %v, want %q", err, cause)
	}
}

func (b *bench) file() []byte {
	data, err := os.ReadFile(b.options.Calibration)
	b.must(err)
	return data
}

func TestABadReferenceLeavesTheFileAlone(t *testing.T) {
	each(t, func(b *bench) {
		before, i := b.file(), b.instruments[0]
		b.refuses(b.record(b.first(), instrument.ShowSeabed), "cap it")
		b.refuses(b.record(white, instrument.ShowDark), "too dim")
		i.Light = 1000
		b.refuses(b.record(white, instrument.ShowWhite), "saturates")
		i.Light = 1.3
		b.refuses(b.record(water, instrument.ShowWhite), "not believable")
		b.refuses(b.record(spectrometer.Step{Reference: spectrometer.Water, Depth: 1.5}, instrument.ShowWhite), "at least 1 m below")
		b.refuses(b.record(spectrometer.Step{Reference: spectrometer.White, Panel: 1}, instrument.ShowWhite), "in air")
		if b.device == radiometry.STS {
			i.Serial = "OTHER"
			b.refuses(b.record(white, instrument.ShowWhite), `it is device "OTHER"`)
		} else {
			b.refuses(b.record(spectrometer.Step{Reference: spectrometer.Dark, Device: radiometry.STS}, instrument.ShowDark), "another kind")
		}
		if !bytes.Equal(before, b.file()) {
			b.Error("the file changed")
		}
	}, "sts", "line")
}

func TestANewDarkKeepsTheWhite(t *testing.T) {
	each(t, func(b *bench) {
		before := b.file()
		b.must(b.record(spectrometer.Step{Reference: spectrometer.Dark}, instrument.ShowDark))
		if got := b.errorsOver(b.sensor())[0]; got > 0.035 || bytes.Equal(before, b.file()) {
			b.Errorf("RMSE %.3f, or nothing was recorded", got)
		}
	}, "sts", "line")
}

func TestACalibrationThatCannotServeIsRefused(t *testing.T) {
	b := newBench(t, setups["line"], radiometry.ClearWater)
	open := func(l *site.Spectral) error {
		_, err := spectrometer.New(b.options, l)
		return err
	}
	b.refuses(b.record(white, instrument.ShowWhite), "begin it with")

	step := b.first()
	list := func(nm []float64) {
		step.Polynomial, step.WavelengthFile = nil, filepath.Join(t.TempDir(), "nm.txt")
		b.must(os.WriteFile(step.WavelengthFile, []byte("\ufeff"+strings.Trim(fmt.Sprint(nm), "[]")+"\r\n"), 0o644))
	}
	list([]float64{400, 500, 600})
	b.refuses(b.record(step, instrument.ShowDark), "it sends 288 values, and 3 wavelengths")
	list(device.Wavelengths([]float64{450, 1}, 1, 288))
	b.must(b.record(step, instrument.ShowDark))
	b.refuses(open(library), "no white reference")
	b.must(b.record(white, instrument.ShowWhite))
	b.refuses(open(library), "do not cover the library's")

	b.calibrate()
	b.must(open(library))
	b.refuses(open(nil), "no spectral library")
	b.refuses(open(&site.Spectral{Wavelengths: library.Wavelengths, Peak: 55}), "in fractions")
	b.refuses(open(&site.Spectral{Wavelengths: []float64{400, 900}}), "from 350 to 800 nm")
	b.must(b.record(spectrometer.Step{Reference: spectrometer.White, Depth: 4, Panel: 0.99}, instrument.ShowWhite))
	b.refuses(open(&site.Spectral{Wavelengths: []float64{700, 750}}), "too little light at 750 nm")
	b.options.Downwelling = "serial:up:115200"
	b.refuses(open(library), "no downwelling sensor")
}
