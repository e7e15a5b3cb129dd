package link

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/estimator"
	"reefnode/estimator/gp"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

func resealed(f []byte) []byte {
	be.PutUint32(f[len(f)-4:], crc32.Checksum(f[:len(f)-4], castagnoli))
	return f
}

// The frame of docs/link.md.
func TestTheDocumentedFrame(t *testing.T) {
	l := layoutOf(reef)
	body := coder{layout: l}
	body.item(&ack{0xC0FFEE, 7, 0b101})
	body.item(&cell{estimator.Summary{Cell: 1234, Weight: 10, Samples: 10, Values: []float64{0.25, 0, 0.75}, East: 0.5}})
	if got := hex.EncodeToString(seal(0x1A2B3C, 9, body.data)); got != "e11a1a2b3c00092c0ffee00070005409a414073d56a06a13b5b4" {
		t.Error(got)
	}
}

func largest(classes int) *layout {
	return layoutOf(&site.Site{Classes: make([]string, classes), Grid: geo.Grid{Cell: 100, Width: 4096, Height: 4096}})
}

func TestACellOfSixValuesTakesUnder16Bytes(t *testing.T) {
	rng, l := rand.New(rand.NewPCG(1, 1)), largest(6)
	for range 2000 {
		n := math.Exp(6 * rng.Float64())
		s := estimator.Summary{Kind: estimator.Kind(rng.IntN(5)), Cell: rng.IntN(site.MaxCells), Samples: n, Weight: n * math.Exp(-5*rng.Float64())}
		for j := 0; j < 6 && s.Kind != estimator.OfVisits; j++ {
			s.Values = append(s.Values, rng.Float64())
		}
		c := l.cellOf(s)
		if size := len(l.encode(c).data); size > 13 || !reflect.DeepEqual(l.cellOf(c.Summary), c) {
			t.Fatalf("%+v takes %d bytes, or rounds again to %+v", c, size, l.cellOf(c.Summary))
		}
		for j, v := range s.Values {
			if math.Abs(c.Values[j]-v) > 0.017 || c.Cell != s.Cell || math.Abs(c.Samples-n) > max(0.5, 0.023*n) {
				t.Fatalf("%+v arrives as %+v", s, c)
			}
		}
	}
}

func TestEveryItemFitsAFrame(t *testing.T) {
	l, long := largest(site.MaxClasses), strings.Repeat("é", 100)
	many := slices.Repeat([]float64{1.0 / 64}, site.MaxClasses)
	for _, it := range []item{
		l.cellOf(estimator.Summary{Weight: 1, Values: many}), l.cellOf(estimator.Summary{Kind: estimator.OfLabels, Weight: 1, Values: many}),
		l.cellOf(estimator.Summary{Kind: estimator.OfFeatures, Weight: 1, Values: many[:mostFeatures]}),
		&status{Status: Status{Reason: long, Faults: []string{long, long, long, long}}, keyed: true}, &route{cells: make([]int, mostCorners)},
		&name{1, long}, &alarm{event: long, action: long}, &order{verb: survey.Look}, &reply{refusal: long},
	} {
		if size := len(l.encode(it).data); overhead+size > mostBytes {
			t.Errorf("%T takes %d bytes", it, size)
		}
	}
	// These must be able to follow a hello.
	for _, it := range []item{&siteName{long}, &holdings{hashes: [parts]uint32(slices.Repeat([]uint32{1}, parts))}, &order{verb: survey.Look}} {
		if bits := l.encode(it).bits + l.encode(&hello{}).bits; bits > bodyBits {
			t.Errorf("%T and a hello take %d bits", it, bits)
		}
	}
}

func TestFramesAreFoundInNoiseHoweverItIsCut(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var stream []byte
	var want, got []frame
	for i := range 500 {
		noise := make([]byte, rng.IntN(40))
		for j := range noise {
			noise[j] = []byte{mark | Version, 255, byte(rng.Uint32())}[rng.IntN(3)]
		}
		want = append(want, seal(1, i, noise[:len(noise)/2]))
		stream = slices.Concat(stream, noise, want[i])
	}
	var s scanner
	for rest := stream; len(rest) > 0; {
		n := min(len(rest), rng.IntN(100))
		got, rest = append(got, s.scan(rest[:n])...), rest[n:]
	}
	if framed := len(slices.Concat(want...)); !reflect.DeepEqual(got, want) || s.garbage != len(stream)-framed {
		t.Errorf("%d of %d frames, with %d bytes of garbage and not %d", len(got), len(want), s.garbage, len(stream)-framed)
	}
}

// The input is tried as raw bytes, and as the body of a sound frame from a known member.
func FuzzReceive(f *testing.F) {
	l := layoutOf(reef)
	for _, it := range []item{
		&hello{origin: 9}, &ack{}, &status{keyed: true}, &route{cells: []int{1, 2}}, &name{1, "kelp"}, &alarm{number: 1, event: loop.Leaking, action: "odd"},
		&order{verb: survey.Look}, &reply{}, &holdings{}, &siteName{"x"}, &tuning{doubts: []doubt{{}}},
		l.cellOf(estimator.Summary{Kind: estimator.OfLabels, Weight: 1, Values: []float64{0, 0, 0.5, 0.5}}),
	} {
		f.Add(l.encode(it).data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newSea(t, "vt", clean, 1).meet()
		vehicle, tablet := s.members[0], s.members[1]
		s.sample(vehicle, estimator.OfSpectra, 5)
		s.hear(vehicle, data)
		for i, body := range bytes.SplitN(data, []byte{0xFF, 0xFF, 0}, 4) {
			s.hear(vehicle, seal(tablet.tag, 50+i, body[:min(len(body), math.MaxUint8-overhead)]))
		}
		if s.run(3 * time.Second); len(vehicle.commands) > 0 || len(vehicle.scanner.held) > math.MaxUint8 {
			t.Fatalf("the vehicle has had %v, and holds %d bytes", vehicle.commands, len(vehicle.scanner.held))
		}
		for _, h := range vehicle.Heard {
			for _, summary := range h.Summaries {
				if !(summary.Weight >= 0) || summary.Cell >= reef.Grid.Cells() {
					t.Fatalf("it has heard %+v", summary)
				}
			}
		}
		s.restart(vehicle, 0)
	})
}

func TestATuningArrivesWhole(t *testing.T) {
	var kernel gp.Additive
	fields := reflect.ValueOf(&kernel).Elem()
	for i := range fields.NumField() {
		if f := fields.Field(i); f.CanFloat() {
			f.SetFloat(math.Exp2(float64(i - 3)))
		}
	}
	kernel.Relevance = slices.Repeat([]float64{0.5}, 15)
	want := estimator.Tuning{Cells: 40, Channels: map[string]estimator.Fit{
		"cover": {Additive: &kernel, GuessWeight: 0.25, Spread: []float32{1, 2, 4}, Doubt: map[int]float32{7: 8, 2999: 0.5}},
	}}
	s := newSea(t, "vtv", rough, 1)
	s.members[0].Tune(want)
	if s.settle(); s.members[1].tunings == nil || !reflect.DeepEqual(s.members[1].tunings[0], want) || s.members[2].tunings != nil {
		t.Errorf("the tablet has %+v, and the other vehicle %+v", s.members[1].tunings, s.members[2].tunings)
	}
}

// A phrase's number is part of the protocol, which the manual fixes.
func TestTheManualListsThePhrases(t *testing.T) {
	manual, err := os.ReadFile("../../docs/link.md")
	for i, phrase := range phrases[1:] {
		if entry := fmt.Sprintf(" %d %s;", i+1, phrase); !bytes.Contains(manual, []byte(entry)) {
			t.Errorf("docs/link.md lacks%s %v", entry, err)
		}
	}
}
