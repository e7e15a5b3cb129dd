package link

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/estimator"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site/geo"
)

// Members sample, revise and withdraw cells, add classes, crash and are cut off,
// at random, on a medium that loses, corrupts, repeats and reorders frames.
func TestEveryoneEndsWithEveryCellOnce(t *testing.T) {
	for seed := range uint64(30) {
		roles := []string{"vt", "vv", "vvt", "vvvt", "vvvvvvtt"}[seed%5]
		t.Run(fmt.Sprint(roles, seed), func(t *testing.T) {
			c := rough
			c.BitRate = []int{100, 400, 4000}[seed%3]
			s := newSea(t, roles, c, seed)
			for range 200 {
				m, cell := s.members[s.rng.IntN(len(roles))], 10*s.rng.IntN(30)
				switch kind, luck := estimator.Kind(s.rng.IntN(5)), s.rng.IntN(100); {
				case luck < 3:
					s.restart(m, s.rng.IntN(4))
				case luck < 6:
					side := s.rng.Uint()
					s.Cut = func(from, to int) bool { return side>>from&1 != side>>to&1 }
				case luck < 8:
					s.Cut = func(from, _ int) bool { return s.members[from] == m }
				case luck < 12:
					s.Cut = nil
				case luck < 15:
					m.added = append(m.added, fmt.Sprint("class ", len(m.added)))
					s.sample(m, estimator.OfLabels, cell)
				case luck < 25:
					m.share(estimator.Summary{Kind: kind, Cell: cell})
				default:
					s.sample(m, kind, cell)
				}
				s.run(time.Duration(s.rng.IntN(4000)) * time.Millisecond)
			}
			s.Cut = nil
			s.run(10 * time.Minute) // so that none is still taking another for its last process
			s.settle()
			s.agree()
		})
	}
}

func TestAfterAnHourApartTheWholeTrackComesCoarseToFine(t *testing.T) {
	s := newSea(t, "vt", Conditions{BitRate: 100, Loss: 0.3}, 1).meet()
	vehicle, tablet := s.members[0], s.members[1]
	s.Cut = func(int, int) bool { return true }
	for cell := range 360 {
		s.sample(vehicle, estimator.OfSpectra, cell)
		s.sample(vehicle, estimator.OfFeatures, cell)
		s.run(10 * time.Second)
	}
	if tablet.Members()[0].InTouch {
		t.Error("the vehicle is still taken to be in touch")
	}
	s.Cut = nil
	var cells map[key]estimator.Summary
	s.until(time.Hour, func() bool { cells, _ = tablet.holds(vehicle.Origin); return len(cells) >= 60 })
	var fifths [5]int
	for k := range cells {
		if k.group == group(estimator.OfSpectra) { // features can wait
			fifths[k.index/72]++
		}
	}
	if slices.Min(fifths[:]) < 8 {
		t.Errorf("the first cells are spread over the track as %v", fifths)
	}
	s.settle()
	s.agree()
}

func TestARestartSendsAgainOnlyWhatWasLost(t *testing.T) {
	for restarted := range 2 {
		s := newSea(t, "vt", Conditions{BitRate: 1000, Loss: 0.1}, 2)
		vehicle := s.members[0]
		for cell := range 600 {
			s.sample(vehicle, estimator.OfSpectra, cell)
		}
		s.settle()
		whole := vehicle.Counts().SentBytes
		s.run(2 * time.Minute)
		s.sample(vehicle, estimator.OfSpectra, 600)
		s.settle()
		s.restart(s.members[restarted], 1)
		before := vehicle.Counts().SentBytes
		s.run(20 * time.Second)
		s.settle()
		if s.agree(); vehicle.Counts().SentBytes-before > whole/3 {
			t.Errorf("member %d's restart took %d bytes, and the whole map %d", restarted, vehicle.Counts().SentBytes-before, whole)
		}
	}
}

func TestMembersKeepToTheBitRateAndUseIt(t *testing.T) {
	for _, roles := range []string{"vt", "vvvv", "vvvvvvvt"} {
		s := newSea(t, roles, Conditions{BitRate: 100, Loss: 0.3}, 3).meet()
		bits := 0
		for _, m := range s.members {
			for cell := 0; cell < 3000 && !m.Tablet; cell++ {
				s.sample(m, estimator.OfSpectra, cell)
			}
			m.frames = nil
		}
		s.run(20 * time.Minute)
		for _, m := range s.members {
			for _, f := range m.frames {
				if bits += 8 * len(f); len(f) > mostBytes {
					t.Fatalf("a frame has %d bytes", len(f))
				}
			}
		}
		if rate := bits / 1200; rate > 100 || rate < 80 {
			t.Errorf("%s send %d bit/s", roles, rate)
		}
	}
}

func TestStatusRoutesAndNamesArrive(t *testing.T) {
	s := newSea(t, "vt", rough, 4, func(i int, c *Config) { c.Name, c.Number = []string{"Nautile\x1b[2J", ""}[i], 3-3*i })
	g := reef.Grid
	want := Status{
		At: geo.XY{X: g.West + 123, Y: g.North - 45}, Placed: true, Depth: 7.25, Phase: survey.Recovering, Stage: survey.Returning,
		Reason: loop.BatteryLow, Battery: 19, Left: -1, Faults: []string{loop.BatteryLow, loop.RangeDead},
	}
	route := []geo.XY{g.Centre(0), g.Centre(59), g.Centre(2999)}
	s.run(time.Minute)
	s.members[0].Report(want)
	s.members[0].Intend(route, 20*time.Second)
	s.settle()
	got := s.members[1].Members()[0]
	if fmt.Sprint(got.Status) != fmt.Sprint(want) || !slices.Equal(got.Route, route) || got.Name != "Nautile [2J" || got.Number != 3 || !got.Orders {
		t.Errorf("the tablet knows %+v", got)
	}
	if age := s.now - 20*time.Second; (got.RouteAge - age).Abs() > 15*time.Second {
		t.Errorf("the route's age is %v, not %v", got.RouteAge, age)
	}
}

func TestAnAlarmGoesFirstActsOnceAndExpires(t *testing.T) {
	for seed := range uint64(10) {
		s := newSea(t, "vt", rough, seed).meet()
		vehicle, tablet := s.members[0], s.members[1]
		for cell := range 1000 {
			s.sample(vehicle, estimator.OfSpectra, cell)
		}
		vehicle.Raise(s.now, &survey.Alert{Event: loop.Leaking, Action: "surfacing"})
		if !s.until(time.Minute, func() bool { return len(tablet.Alarms) > 0 }) || tablet.Alarms[0].Event != loop.Leaking {
			t.Fatalf("the tablet has %v", tablet.Alarms)
		}
		s.restart(tablet, 0)
		s.run(2 * time.Minute)
		s.Cut = func(int, int) bool { return true }
		s.run(10 * time.Second)
		vehicle.Raise(s.now, &survey.Alert{Event: loop.Outside})
		s.run(AlarmLife + 10*time.Second)
		s.Cut = nil
		if s.settle(); len(tablet.Alarms) != 1 {
			t.Fatalf("the tablet has %v", tablet.Alarms)
		}
	}
}

func TestOtherSitesAndVersionsAreRefusedByName(t *testing.T) {
	atoll := *reef
	atoll.Name, atoll.Grid.Width = "atoll", 20
	for want, change := range map[string]func(*Config){
		`its site is "atoll", and ours is "reef"`: func(c *Config) { c.Site, c.SiteFile = &atoll, []byte("atoll") },
		`also named "reef", but is another file`:  func(c *Config) { c.SiteFile = []byte("reef, again") },
		`its site is "reef (--model paper)"`:      func(c *Config) { c.Model = "paper" },
	} {
		s := newSea(t, "tv", rough, 5, func(i int, c *Config) {
			if i == 1 {
				change(c)
			}
		})
		s.sample(s.members[1], estimator.OfSpectra, 1)
		s.run(5 * time.Minute)
		if m := s.members[0]; len(m.Heard)+len(m.Members()) > 0 || len(m.notices) != 1 || !strings.Contains(m.notices[0], want) || len(s.members[1].notices) != 1 {
			t.Errorf("want %s, and have %q and %q", want, m.notices, s.members[1].notices)
		}
	}
	s := newSea(t, "t", rough, 6)
	later := seal(1, 1, []byte("anything"))
	later[0]++
	s.hear(s.members[0], resealed(later))
	if got := fmt.Sprint(s.members[0].notices); !strings.Contains(got, "speaks version 2") {
		t.Error(got)
	}
}

func TestFrameNumbersMayRunOut(t *testing.T) {
	s := newSea(t, "vt", rough, 8).meet()
	vehicle := s.members[0]
	vehicle.sentAt = append(vehicle.sentAt, make([]time.Duration, math.MaxUint16-5-len(vehicle.sentAt))...)
	for i := range 200 {
		s.sample(vehicle, estimator.OfSpectra, i%50)
		s.run(time.Second)
	}
	s.settle()
	order := s.give(s.members[1], survey.Hold)
	if s.run(OrderLife); vehicle.me.lap != 1 || order.State != Obeyed {
		t.Errorf("in lap %d the order is %v", vehicle.me.lap, order)
	}
	s.agree()
}

func TestANinthMemberAndACopiedSurveyAreRefused(t *testing.T) {
	s := newSea(t, "vvvvvvvvv", Conditions{BitRate: 4000}, 9)
	if s.run(time.Minute); len(s.members[0].Members()) != 7 || !strings.Contains(fmt.Sprint(s.members[0].notices), "eight members") {
		t.Error(s.members[0].notices)
	}
	s = newSea(t, "vv", rough, 10, func(i int, c *Config) { c.Origin, c.Seed = 5, uint64(i) })
	if s.run(time.Minute); !strings.Contains(fmt.Sprint(s.members[0].notices), "a copy of this survey") {
		t.Error(s.members[0].notices)
	}
}
