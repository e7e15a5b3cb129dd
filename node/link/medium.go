package link

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"
)

// Conditions describe a simulated [Medium]. The chances are for each frame at
// each receiver, and independent.
type Conditions struct {
	BitRate                  int
	Loss, Corrupt, Duplicate float64
	// Delay is the most that a frame takes beyond its airtime. It can reorder them.
	Delay time.Duration
	// Collide makes frames that overlap destroy each other. Otherwise each waits
	// for the medium to be free.
	Collide bool
}

// Medium simulates one broadcast channel, whose bit rate its members share.
type Medium struct {
	Conditions
	// Cut, if set, says which members cannot hear which.
	Cut func(from, to int) bool
	// Collided counts the frames that have been destroyed so.
	Collided int

	members int
	rng     *rand.Rand
	now     time.Duration
	onAir   []parcel
	onWay   []parcel
}

type parcel struct {
	member int // that sent it, and once it is on its way, that it is for
	due    time.Duration
	data   []byte // nil if it has collided
}

// NewMedium returns a quiet medium. A seed reproduces its faults.
func NewMedium(members int, c Conditions, seed uint64) *Medium {
	return &Medium{Conditions: c, members: members, rng: rand.New(rand.NewPCG(seed, 0x11e4))}
}

// Send puts a frame on the air, at the time of the last Step.
func (m *Medium) Send(from int, frame []byte) {
	start, data := m.now, slices.Clone(frame)
	for i, other := range m.onAir {
		if !m.Collide {
			start = max(start, other.due)
		} else {
			m.onAir[i].data, data = nil, nil
		}
	}
	m.onAir = append(m.onAir, parcel{from, start + time.Duration(8*len(frame))*time.Second/time.Duration(m.BitRate), data})
}

// Step delivers what has arrived by now.
func (m *Medium) Step(now time.Duration, deliver func(to int, data []byte)) {
	m.now = now
	for _, p := range m.takeDue(&m.onAir) {
		if p.data == nil {
			m.Collided++
			continue
		}
		for to := range m.members {
			if to != p.member && m.rng.Float64() >= m.Loss && (m.Cut == nil || !m.Cut(p.member, to)) {
				if m.carry(p, to); m.rng.Float64() < m.Duplicate {
					m.carry(p, to)
				}
			}
		}
	}
	for _, p := range m.takeDue(&m.onWay) {
		deliver(p.member, p.data)
	}
}

func (m *Medium) carry(p parcel, to int) {
	data := slices.Clone(p.data)
	if m.rng.Float64() < m.Corrupt {
		switch at := m.rng.IntN(len(data)); m.rng.IntN(3) {
		case 0:
			data[at] ^= 1 << m.rng.IntN(8)
		case 1:
			data = data[:at]
		default:
			data = slices.Insert(data, at, byte(m.rng.Uint32()))
		}
	}
	m.onWay = append(m.onWay, parcel{to, p.due + time.Duration(m.rng.Float64()*float64(m.Delay)), data})
}

func (m *Medium) takeDue(all *[]parcel) []parcel {
	slices.SortStableFunc(*all, func(a, b parcel) int { return cmp.Compare(a.due, b.due) })
	n := 0
	for n < len(*all) && (*all)[n].due <= m.now {
		n++
	}
	due := (*all)[:n]
	*all = (*all)[n:]
	return due
}
