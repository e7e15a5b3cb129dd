package node_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"reefnode/drivers/spectrometer"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/sim"
	"reefnode/sim/instrument"
)

func TestCountsBecomeSamplesThroughATiltAndAnUnplugging(t *testing.T) {
	s := scene(t, 4)
	// The world's own spectrometer is kept silent, to make way for an STS.
	s.Faults = []sim.Fault{{Name: "spectrometer"}, must(sim.ParseFault("tilt@40s+10s"))}
	w := must(sim.NewWorld(s, 1))
	kind := instrument.DefaultOptions()
	kind.Device = radiometry.STS
	sts := instrument.New(kind, w.Site.Spectral.Wavelengths, 1, false)
	options := spectrometer.Options{URL: "tcp:127.0.0.1:1", Calibration: filepath.Join(t.TempDir(), "sts.json")} // never opened
	var now time.Duration
	for _, step := range []spectrometer.Step{
		{Reference: spectrometer.Dark, Device: radiometry.STS},
		{Reference: spectrometer.White, Depth: 1, Panel: 0.99},
		{Reference: spectrometer.Water, Depth: 4, Panel: 0.99},
	} {
		if step.Options, sts.Show, sts.PanelDepth = options, instrument.ShowWhite, step.Depth; step.Reference == spectrometer.Dark {
			sts.Show = instrument.ShowDark
		}
		r := must(spectrometer.NewRecording(step))
		for ; !r.Done(); now += 20 * time.Millisecond {
			r.Tick(now)
			must(0, r.Receive(now, spectrometer.Seabed, sts.Step(now, instrument.Scene{}), false))
			request, _ := r.Outgoing(spectrometer.Seabed)
			sts.Receive(request)
		}
		must(0, r.Save())
	}

	mission := survey.DefaultMission()
	mission.Distance, mission.Planner = 250, "lawnmower"
	f := sim.NewFlight(w, must(node.NewWorker(w.Site, mission)), mission, loop.Memory{})
	f.Core.Sensor, f.Core.KeepCounts, sts.Show = must(spectrometer.New(options, w.Site.Spectral)), true, instrument.ShowSeabed
	const unplugged, replugged = 70 * time.Second, 110 * time.Second
	for !f.Core.Loop.Done() {
		f.Step()
		truth := w.Vehicle.Truth()
		data := sts.Step(now+w.Now, instrument.Scene{Reflectance: w.Truth.SpectrumAt(w.Site.Grid.Project(truth.At)), Altitude: truth.Altitude, Depth: truth.Depth})
		request, _ := f.Core.Sensor.Outgoing(spectrometer.Seabed)
		if w.Now >= unplugged && w.Now < replugged {
			sts.PowerCut()
			continue
		}
		sts.Receive(request)
		f.Core.FromSpectrometer(spectrometer.Seabed, data, w.Now == replugged)
	}

	var counts, healed int
	var misses []float64
	for _, r := range f.Records {
		switch b := r.Body.(type) {
		case *survey.Counts:
			counts++
		case *survey.Sample:
			if r.Time > replugged {
				healed++
			}
			// Water absorbs orange light fast, so this band shows a wrong height or depth.
			const orange = 38
			misses = append(misses, math.Abs(float64(b.Spectrum[orange]-w.Truth.SpectrumAt(w.Site.Grid.Project(b.At))[orange])))
		}
	}
	slices.Sort(misses)
	m, miss := f.Core.Loop.Memory(), misses[len(misses)*95/100]
	readings := m.Samples
	for _, n := range m.Rejected {
		readings += n
	}
	if miss > 0.03 || m.Rejected[loop.Uneven] == 0 || healed < 50 || counts != readings || m.Rejected["tilted"] == 0 || m.Alerts[loop.SensorQuiet] != 1 || m.Reason != loop.DistanceSpent {
		t.Errorf("%d samples, %d after replugging, 95%% within %.3f; %d counts; rejected %v; alerts %v", m.Samples, healed, miss, counts, m.Rejected, m.Alerts)
	}
}
