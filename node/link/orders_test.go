package link

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/estimator"
	"reefnode/node/survey"
)

func TestOrdersGoAheadOfSamplesAndActOnce(t *testing.T) {
	for seed := range uint64(10) {
		s := newSea(t, "vt", rough, seed).meet()
		vehicle, tablet := s.members[0], s.members[1]
		for cell := range 1000 {
			s.sample(vehicle, estimator.OfSpectra, cell)
			s.sample(tablet, estimator.OfLabels, cell)
		}
		for i, verb := range verbs {
			o := s.give(tablet, verb)
			s.until(2*OrderLife, func() bool { return o.State != Pending })
			if verb == survey.Start && (o.State != Refused || o.Reason != "no, thank you") || verb != survey.Start && o.State != Obeyed {
				t.Fatalf("seed %d: %+v", seed, o)
			}
			if s.run(20 * time.Second); len(vehicle.commands) != i+1 || vehicle.commands[i].Verb != verb {
				t.Fatalf("the vehicle has had %v", vehicle.commands)
			}
		}
		if at := reef.Grid.Project(vehicle.commands[4].At); at.Distance(reef.Grid.Centre(777)) > 0.01 {
			t.Errorf("it is to look at %v", at)
		}
	}
}

// unheard gives an order that does not get through, and returns the frames that held it.
func unheard(s *sea, verb survey.Verb) (*Order, [][]byte) {
	tablet := s.members[1]
	s.Cut, tablet.frames = func(from, _ int) bool { return from == 1 }, nil
	o := s.give(tablet, verb)
	s.run(10 * time.Second)
	return o, tablet.frames
}

func (s *sea) replay(frames [][]byte) (commands int) {
	for _, f := range frames {
		s.hear(s.members[0], f)
	}
	return len(s.members[0].commands)
}

var clean = Conditions{BitRate: 1000}

func TestARecordedOrderIsOfNoUse(t *testing.T) {
	s := newSea(t, "vt", clean, 1).meet()
	vehicle, tablet := s.members[0], s.members[1]
	o, _ := unheard(s, survey.Surface)
	all := tablet.frames
	if s.replay(slices.Concat(all, all)) != 1 {
		t.Fatalf("the vehicle has had %v", vehicle.commands)
	}
	// It restarts before its reply is out, and the order is still in its life.
	s.Cut = nil
	s.restart(vehicle, 0)
	if s.run(20 * time.Second); s.replay(tablet.frames) != 1 || o.State != Expired || !strings.Contains(o.Reason, "restarted") {
		t.Fatalf("after a restart it has had %v, and the order is %+v", vehicle.commands, o)
	}
	// The tablet restarts, and counts its orders from one again.
	s.restart(tablet, 0)
	if o = s.meet().give(tablet, survey.Hold); !s.until(time.Minute, func() bool { return o.State == Obeyed }) || s.replay(tablet.frames) != 2 {
		t.Fatalf("it has had %v", vehicle.commands)
	}
}

func TestAnOrderThatIsHeldUpExpires(t *testing.T) {
	for wait, want := range map[time.Duration]int{OrderLife - 20*time.Second: 1, OrderLife - 10*time.Second: 0, time.Hour: 0} {
		s := newSea(t, "vt", clean, 2).meet()
		s.run(7 * time.Minute)
		s.restart(s.members[1], 0) // so that the clocks differ
		o, _ := unheard(s.meet(), survey.Return)
		if s.run(wait + step); (o.State == Expired) != (want == 0) || s.replay(s.members[1].frames) != want {
			t.Errorf("after %v the order is %v, and the vehicle has had %v", wait, o.State, s.members[0].commands)
		}
	}
}

func TestALaterOrderOutranksAnEarlier(t *testing.T) {
	s := newSea(t, "vt", clean, 3).meet()
	first, early := unheard(s, survey.Start)
	_, late := unheard(s, survey.Hold)
	if s.replay(late) != 1 || s.replay(early) != 1 || s.members[0].commands[0].Verb != survey.Hold || first.State != Expired {
		t.Errorf("the vehicle has had %v", s.members[0].commands)
	}
}

func TestNoOrderIsObeyedWithoutTheKey(t *testing.T) {
	for _, keys := range [][2]*Key{{nil, secret}, {secret, nil}, {nil, nil}, {secret, {9}}} {
		s := newSea(t, "vt", clean, 4, func(i int, c *Config) { c.Key = keys[i] }).meet()
		tablet := s.members[1]
		if o := s.give(tablet, survey.Surface); o.State != Refused || !strings.Contains(o.Reason, "--link-key") {
			t.Errorf("the order is %+v", o)
		}
		// The vehicle must not rely on the tablet's own check.
		tablet.config.Key, tablet.peers[0].proven = &Key{9}, 0
		s.give(tablet, survey.Surface)
		if s.run(time.Minute); len(s.members[0].commands) > 0 || s.members[0].Counts().Forged == 0 {
			t.Errorf("the vehicle has had %v", s.members[0].commands)
		}
	}
}

func TestNoBitOfAnOrderCanBeChanged(t *testing.T) {
	s := newSea(t, "vt", clean, 5).meet()
	vehicle, tablet := s.members[0], s.members[1]
	s.give(tablet, survey.Look)
	c := tablet.encode(tablet.signed(tablet.orders.given[0]))
	for bit := range c.bits {
		f := seal(tablet.tag, 100+bit, c.data)
		if f[headSize+bit/8] ^= 0x80 >> (bit % 8); s.replay([][]byte{resealed(f)}) > 0 {
			t.Fatalf("with bit %d changed the vehicle takes %v", bit, vehicle.commands)
		}
	}
	if s.replay([][]byte{seal(tablet.tag, 999, c.data)}) != 1 {
		t.Error("the order itself is not taken")
	}
	tablet.onReply(tablet.peers[0], &reply{number: 1, seal: 12345})
	if o := tablet.orders.given[0]; o.State != Pending {
		t.Errorf("a forged reply leaves it %v", o.State)
	}
}

func TestAKeyFileIsPrivateAndNeverReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fleet.key")
	if err := WriteKey(path); err != nil {
		t.Fatal(err)
	}
	first, _ := os.ReadFile(path)
	err := WriteKey(path)
	second, _ := os.ReadFile(path)
	if info, _ := os.Stat(path); err == nil || len(first) != 65 || string(first) != string(second) || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %q, %q, %v", err, first, second, info.Mode())
	}
}
