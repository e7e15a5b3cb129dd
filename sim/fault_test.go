package sim_test

import (
	"testing"
	"time"

	"reefnode/node/survey"
	"reefnode/sim"
)

func TestFaultsComeAndGoOnTime(t *testing.T) {
	var c sim.Conditions
	for _, text := range []string{"silence@2s+3s", "silence@4s+2s", "spectrometer@7s"} {
		c.Faults = append(c.Faults, must(sim.ParseFault(text)))
	}
	w := reef().LaunchIn(c, reef().Track[0], 1)
	var heard, seen string
	for range 9 {
		var link, lines []byte
		for range 10 {
			mavlink, line := w.Step()
			link, lines = append(link, mavlink...), append(lines, line...)
		}
		mark := map[bool]string{true: "x", false: "."}
		heard, seen = heard+mark[link != nil], seen+mark[lines != nil]
	}
	if heard != "xx....xxx" || seen != "xxxxxx..." {
		t.Errorf("by the second, the autopilot: %s; the spectrometer: %s", heard, seen)
	}
}

func TestTheSeabedHasTheTideAndTheObstacles(t *testing.T) {
	start := reef().Track[0]
	charted := reef().Launch(start, 1).Vehicle.Truth().Altitude
	c := sim.Conditions{Tide: survey.Tide{{Height: 0.5}}, Obstacles: []sim.Obstacle{{At: start, Radius: 10, Height: 2}}}
	if got := reef().LaunchIn(c, start, 1).Vehicle.Truth().Altitude; got != charted-1.5 {
		t.Errorf("%v m of water, where the chart has %v", got, charted)
	}
}

func FuzzParseFault(f *testing.F) {
	for _, text := range []string{"leak@120s", "snag@2m+20s", "leak", "leak@-1s", "reboot@1s+1s", "leak@1s+0s", "rust@1s"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fault, err := sim.ParseFault(text)
		if err != nil {
			return
		}
		again := fault.Name + "@" + fault.At.String()
		if fault.For != 0 {
			again += "+" + fault.For.String()
		}
		if fault != must(sim.ParseFault(again)) || min(fault.At, fault.For) < time.Duration(0) || fault.Name == "reboot" && fault.For > 0 {
			t.Errorf("%q gives %+v", text, fault)
		}
	})
}
