package loop

import (
	"errors"
	"math"
	"testing"
	"time"

	"reefnode/site/geo"
)

// gliding has gone east at 2 m/s for 4 s, 7 m above the seabed and rolled 0.2 rad.
func gliding(t *testing.T, c Camera) *rig {
	r := newRig(t, false, Memory{})
	r.loop.options.Camera = c
	for ; r.now <= 4*time.Second; r.now += 200 * time.Millisecond {
		p := at(plus(cell(5, 5), geo.XY{X: 2 * r.now.Seconds()}), 3)
		p.Boot = time.Hour + r.now
		r.loop.Step(r.now, p)
		r.loop.Step(r.now, Attitude{Yaw: math.Pi / 2, Roll: 0.2, Boot: p.Boot})
	}
	return r
}

func TestAPhotoIsPlacedAtItsOwnInstantByItsOwnLeverArm(t *testing.T) {
	r := gliding(t, Camera{LeverArm: [3]float64{-1, 0, 0}})
	r.loop.mission.Latency, r.loop.mission.LeverArm = time.Second, [3]float64{5, 0, 0}
	s := one[Absorb](r.send(Photo{Instant: 2500 * time.Millisecond, Decoded: true, File: []byte("picture"), Checksum: 7})).Sample
	if miss := lagoon().Grid.Project(s.At).Distance(plus(cell(5, 5), geo.XY{X: 4})); miss > 0.02 || s.Photo.Checksum != 7 || one[Store](r).Number != s.Photo.Number {
		t.Errorf("it is %.3f m out: %+v", miss, s)
	}
}

func TestARejectedPhotoIsCountedAndNotStored(t *testing.T) {
	for reason, c := range map[string]struct {
		Camera
		Photo
	}{
		PhotoTilted:   {Camera{MaxTilt: 10}, Photo{Instant: time.Second}},
		PhotoDistant:  {Camera{MaxAltitude: 6}, Photo{Instant: time.Second}},
		PhotoUnplaced: {Camera{}, Photo{Instant: -time.Second}},
		PhotoUnmapped: {Camera{LeverArm: [3]float64{-90, 0, 0}}, Photo{Instant: time.Second}},
		"dark":        {Camera{}, Photo{Instant: time.Second, Fault: errors.New("dark")}},
	} {
		if r := gliding(t, c.Camera).send(c.Photo); r.loop.Memory().Rejected[reason] != 1 || len(all[Store](r))+len(all[Absorb](r)) > 0 {
			t.Errorf("want %q, and have %v", reason, r.loop.Memory().Rejected)
		}
	}
}

func TestOnlyAPictureIsASignOfLife(t *testing.T) {
	for _, decoded := range []bool{true, false} {
		r := newRig(t, false, Memory{})
		r.loop.options.Camera.Watched = true
		if r.wait(130, ready, at(cell(5, 5), 8), Photo{Decoded: decoded, Fault: errors.New("poor")}); r.loop.cameraDead() == decoded {
			t.Errorf("with frames that decode: %v, dead is the same", decoded)
		}
	}
}
