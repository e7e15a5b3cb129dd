package ramses

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/internal/need"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// realSpectra returns the raw spectra of a RAMSES that looked at the sea, from
// NASA HyperCP's sample data, and the sensor's calibration.
func realSpectra(t *testing.T) (frames []device.Frame, f *Factory) {
	path := need.Data(t, "spectrometer-exports", "trios", "SAM_8595_RAW_SPECTRUM_FRM4SOC2_FICE22_UT_20220719_080000.mlb")
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		if fields := strings.Fields(line); strings.HasPrefix(line, "44761.") {
			frame := device.Frame{Exposure: must(time.ParseDuration(fields[3] + "ms"))}
			for _, field := range fields[4:][:Pixels] {
				frame.Counts = append(frame.Counts, float32(must(strconv.Atoi(field))))
			}
			frames = append(frames, frame)
		}
	}
	return frames, must(ReadFactory(need.Data(t, "spectrometer-exports", "trios", "SAM_8595.ini")))
}

func TestAgainstPymodbus(t *testing.T) {
	frames, _ := realSpectra(t)
	want := frames[0]
	args := append([]string{"testdata/peer.py", fmt.Sprint(want.Exposure.Milliseconds())}, strings.Fields(strings.Trim(fmt.Sprint(want.Counts), "[]"))...)
	peer := exec.CommandContext(t.Context(), need.Python(t, "pymodbus"), args...)
	peer.Stderr = os.Stderr
	requests, answers := must(peer.StdinPipe()), bufio.NewScanner(must(peer.StdoutPipe()))
	if err := peer.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		requests.Close()
		if err := peer.Wait(); err != nil {
			t.Error(err)
		}
	}()

	d := New(9600)
	var got []device.Frame
	for now := time.Duration(0); got == nil && now < 5*time.Second; now += 100 * time.Millisecond {
		d.Tick(now)
		if request, _ := d.Outgoing(); request != nil {
			fmt.Fprintf(requests, "%x\n", request)
			answers.Scan()
			for piece := range slices.Chunk(must(hex.DecodeString(answers.Text())), 7) {
				got = append(got, d.Receive(now, piece)...)
			}
		}
	}
	if s := d.Status(); len(got) != 1 || s.Serial != "8595" || s.Skipped+s.Timeouts > 0 {
		t.Fatalf("%d frames; %+v", len(got), s)
	}
	if !slices.Equal(got[0].Counts, want.Counts) || got[0].Exposure != want.Exposure {
		t.Errorf("got %v at %v", got[0].Counts, got[0].Exposure)
	}
}

func TestRealSpectra(t *testing.T) {
	frames, f := realSpectra(t)
	if len(frames) < 10 || f.InWater != nil || f.Irradiance || f.Masked != [2]int{236, 250} {
		t.Fatalf("%d frames; irradiance %v, masked %v", len(frames), f.Irradiance, f.Masked)
	}
	sensor, radiance := radiometry.Sensor{Dark: f.Dark, DarkRate: f.DarkRate, Masked: f.Masked}, make([]float64, Pixels)
	for _, frame := range frames {
		for i, signal := range sensor.Signal(frame) {
			radiance[i] += signal / f.InAir[i] / float64(len(frames))
		}
	}

	// TriOS's own steps, in its units, straight from the files' text.
	read := func(name string) sheet { return must(readSheet(need.Data(t, "spectrometer-exports", "trios", name))) }
	back, cal, frame := read("Back_SAM_8595.dat"), read("Cal_SAM_8595.dat"), frames[0]
	at := func(s sheet, pixel, column int) float64 { return must(strconv.ParseFloat(s.rows[pixel][column], 64)) }
	ms := float64(frame.Exposure.Milliseconds())
	c := func(pixel int) float64 {
		return float64(frame.Counts[pixel-1])/65535 - at(back, pixel, 1) - at(back, pixel, 2)*ms/8192
	}
	offset := 0.0
	for pixel := 237; pixel <= 250; pixel++ {
		offset += c(pixel) / 14
	}
	for i, signal := range sensor.Signal(frame)[:180] {
		if want := (c(i+1) - offset) * 8192 / ms / at(cal, i+1, 1); math.Abs(signal/f.InAir[i]-want) > 1e-9 {
			t.Fatalf("pixel %d: %g, want %g", i+1, signal/f.InAir[i], want)
		}
	}

	// Sunlight marks the wavelength scale: a pixel's slip would move these by 3.3 nm.
	for name, nm := range map[string]float64{"Fraunhofer G": 430.8, "oxygen A": 761.5} {
		// The slope that a dip lies on would shift its lowest point, so it is divided out.
		first, _ := slices.BinarySearch(f.Wavelengths, nm-15)
		dip := slices.Clone(radiance[first:][:9])
		for i := range dip {
			dip[i] /= radiance[first] + (radiance[first+8]-radiance[first])*float64(i)/8
		}
		i, scale := slices.Index(dip, slices.Min(dip)), f.Wavelengths[first:]
		found := scale[i] + (scale[i+1]-scale[i])*(dip[i-1]-dip[i+1])/(2*(dip[i-1]-2*dip[i]+dip[i+1]))
		if t.Logf("%s at %.1f nm", name, found); math.Abs(found-nm) > 2 {
			t.Errorf("want %g", nm)
		}
	}
}
