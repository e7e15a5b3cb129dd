package loop

import (
	"math"
	"sort"
	"time"

	"reefnode/site/geo"
)

// recall is how far back a history reaches: past the oldest spectrum.
const recall = 40 * time.Second

// history holds recent values in order of time, to be read between them.
type history[T interface{ Toward(T, float64) T }] struct {
	times  []time.Duration
	values []T
}

func (h *history[T]) add(t time.Duration, value T) {
	if n := len(h.times); n > 0 && t < h.times[n-1] {
		return
	}
	for len(h.times) > 0 && t-h.times[0] > recall {
		h.times, h.values = h.times[1:], h.values[1:]
	}
	h.times, h.values = append(h.times, t), append(h.values, value)
}

// reaches reports that there is a value from t or later.
func (h *history[T]) reaches(t time.Duration) bool {
	return len(h.times) > 0 && h.times[len(h.times)-1] >= t
}

// at interpolates, unless t is outside the history or in a gap.
func (h *history[T]) at(t time.Duration) (value T, ok bool) {
	switch i := sort.Search(len(h.times), func(i int) bool { return h.times[i] >= t }); {
	case i == len(h.times):
	case h.times[i] == t:
		return h.values[i], true
	case i > 0 && h.times[i]-h.times[i-1] <= patience:
		return h.values[i-1].Toward(h.values[i], float64(t-h.times[i-1])/float64(h.times[i]-h.times[i-1])), true
	}
	return value, false
}

// latest returns the last value, or the zero one.
func (h *history[T]) latest() (value T) {
	if n := len(h.values); n > 0 {
		value = h.values[n-1]
	}
	return value
}

// pose is where the vehicle was. water is the charted depth there, or NaN.
type pose struct {
	xy, velocity           geo.XY
	depth, water, reckoned float64
}

func (a pose) Toward(b pose, share float64) pose {
	mix := func(x, y float64) float64 { return x + share*(y-x) }
	return pose{between(a.xy, b.xy, share), between(a.velocity, b.velocity, share), mix(a.depth, b.depth), mix(a.water, b.water), mix(a.reckoned, b.reckoned)}
}

// echo is a depth of water by the rangefinder. Between two, step is how much they differ.
type echo struct{ water, step float64 }

func (a echo) Toward(b echo, share float64) echo {
	return echo{a.water + share*(b.water-a.water), math.Abs(b.water - a.water)}
}

type track struct{ history[pose] }

// shift moves the recent past with a fix, for the spectra that have yet to come.
func (t *track) shift(by geo.XY) {
	for i, p := range t.values {
		t.values[i].xy, t.values[i].reckoned = plus(p.xy, by), 0
	}
}

// Toward returns the attitude a share of the way to b, turning the short way.
func (a Attitude) Toward(b Attitude, share float64) Attitude {
	mix := func(x, y float64) float64 { return x + share*math.Remainder(y-x, 2*math.Pi) }
	return Attitude{Roll: mix(a.Roll, b.Roll), Pitch: mix(a.Pitch, b.Pitch), Yaw: mix(a.Yaw, b.Yaw)}
}

// tilt is the angle, in radians, between the vehicle's down and the Earth's.
func (a Attitude) tilt() float64 { return math.Acos(math.Cos(a.Roll) * math.Cos(a.Pitch)) }

// rotate turns metres forward, right and down into east and north, and down.
// The grid's north serves for true north, which is centimetres over a vehicle.
func (a Attitude) rotate(arm [3]float64) (geo.XY, float64) {
	turn := func(x, y, angle float64) (float64, float64) {
		sin, cos := math.Sincos(angle)
		return x*cos - y*sin, x*sin + y*cos
	}
	right, down := turn(arm[1], arm[2], a.Roll)
	down, forward := turn(down, arm[0], a.Pitch)
	north, east := turn(forward, right, a.Yaw)
	return geo.XY{X: east, Y: north}, down
}
