package faults

import (
	"bytes"
	"slices"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/mavlink"
)

// wire is the MAVLink connection between the node and the autopilot.
type wire struct {
	in, out lane
	date    time.Duration // by which the node's is wrong
}

// lane holds the frames that are on their way in one direction.
type lane struct {
	parcels []parcel
	clearAt time.Duration // a delay keeps frames in order
}

type parcel struct {
	due   time.Duration
	frame []byte
}

func (l *lane) deliver(now time.Duration, to func([]byte)) {
	waiting := l.parcels[:0]
	for _, p := range l.parcels {
		if p.due <= now {
			to(p.frame)
		} else {
			waiting = append(waiting, p)
		}
	}
	l.parcels = waiting
}

// connect signs the link if the date is to jump, as nothing else onboard reads it.
func (t *trial) connect() {
	t.pilot.out = mavlink.NewEncoder(255, 190)
	if t.has(Date) {
		key, launch := &mavlink.Key{1}, time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
		date := func() time.Time { return launch.Add(t.world.Now) }
		t.world.Vehicle.Sign(key, date)
		// A ground station has the true date, and follows a later one that it hears.
		t.pilot.out.Signer = mavlink.NewSigner(key, func() time.Time { return date().Add(max(0, t.wire.date)) })
		t.flight.Link = autopilot.Options{Key: key, Clock: func() time.Time { return date().Add(t.wire.date) }}
	}
}

func (t *trial) signer() *mavlink.Signer {
	return mavlink.NewSigner(t.flight.Link.Key, t.flight.Link.Clock)
}

func (t *trial) toNode(data []byte) { t.carry(&t.wire.in, toNode, data) }

// fromNode takes what the node sends, as it sends it.
func (t *trial) fromNode(data []byte) {
	t.record()
	t.judge(data)
	t.carry(&t.wire.out, toAutopilot, data)
}

// carry puts whole MAVLink 2 frames in a lane, through any faults of the link.
func (t *trial) carry(l *lane, way string, data []byte) {
	if f := t.active[LinkLoss]; f != nil && (f.What == way || f.What == bothWays) {
		return
	}
	if f := t.active[LinkDelay]; f != nil {
		l.clearAt = t.world.Now + seconds(f.Size)
	}
	noise := t.active[LinkNoise]
	for len(data) > 0 {
		const around, signature = 12, 13 // bytes
		size := around + int(data[1]) + signature*int(data[2])
		p := parcel{l.clearAt, data[:size:size]}
		if data = data[size:]; noise != nil && 100*t.rng.Float64() < noise.Size {
			switch at := t.rng.IntN(size); t.rng.IntN(10) {
			case 0, 1, 2:
				continue
			case 3, 4, 5:
				p.frame = bytes.Clone(p.frame)
				p.frame[at] ^= 1 << t.rng.IntN(8)
			case 6:
				p.frame = p.frame[:at]
			case 7:
				p.frame = slices.Concat(scramble(make([]byte, at), t.rng), p.frame)
			case 8:
				l.parcels = append(l.parcels, p)
			default:
				p.due = max(p.due, t.world.Now) + seconds(3*t.rng.Float64()*t.rng.Float64())
			}
		}
		l.parcels = append(l.parcels, p)
	}
}
