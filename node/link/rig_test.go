package link

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"reefnode/estimator"
	"reefnode/node/survey"
	"reefnode/site"
	"reefnode/site/geo"
)

var reef = &site.Site{
	Name: "reef", Classes: []string{"coral", "algae", "sand"}, Mapped: slices.Repeat([]bool{true}, 60*50),
	Grid: geo.Grid{EPSG: 32755, West: 5e5, North: 8e6, Cell: 10, Width: 60, Height: 50},
}

var (
	secret = &Key{1, 2, 3}
	rough  = Conditions{BitRate: 300, Loss: 0.3, Corrupt: 0.1, Duplicate: 0.1, Delay: 5 * time.Second}
)

const step = 200 * time.Millisecond

// member is a link with a survey file.
type member struct {
	*Link
	Config
	began    time.Duration
	own      map[key]estimator.Summary
	added    []string
	commands []Command
	tunings  []estimator.Tuning
	notices  []string
	frames   [][]byte // that it has sent
}

// sea is some members on a medium.
type sea struct {
	*testing.T
	*Medium
	members []*member
	now     time.Duration
	rng     *rand.Rand
}

// newSea starts a vehicle for each 'v' and a tablet for each 't'.
func newSea(t *testing.T, roles string, c Conditions, seed uint64, change ...func(int, *Config)) *sea {
	s := &sea{T: t, Medium: NewMedium(len(roles), c, seed), rng: rand.New(rand.NewPCG(seed, 1))}
	for i, role := range roles {
		m := &member{own: map[key]estimator.Summary{}, Config: Config{
			Site: reef, SiteFile: []byte("reef"), Model: "default", Origin: s.rng.Uint64(), Tablet: role == 't', BitRate: c.BitRate, Key: secret, Seed: seed,
		}}
		for _, f := range change {
			f(i, &m.Config)
		}
		s.members = append(s.members, m)
		s.restart(m, 0)
	}
	return s
}

// restart begins a new process, whose clock starts again, without the last few things that were heard.
func (s *sea) restart(m *member, lost int) {
	m.Epoch, m.Heard, m.began = m.Epoch+1, m.Heard[:max(0, len(m.Heard)-lost)], s.now
	var err error
	if m.Link, err = New(m.Config); err != nil {
		s.Fatal(err)
	}
	for _, k := range slices.SortedFunc(maps.Keys(m.own), func(a, b key) int { return cmp.Or(a.index-b.index, int(a.group)-int(b.group)) }) {
		m.Share(m.added, []estimator.Summary{m.own[k]})
	}
}

func (s *sea) take(m *member, events []Event) {
	for _, e := range events {
		switch e := e.(type) {
		case *survey.Heard:
			m.Heard = append(m.Heard, e)
		case *survey.Alarm:
			m.Alarms = append(m.Alarms, *e)
		case Command:
			m.commands = append(m.commands, e)
			m.Answer(e, map[survey.Verb]string{survey.Start: "no, thank you"}[e.Verb])
		case estimator.Tuning:
			m.tunings = append(m.tunings, e)
		case Notice:
			m.notices = append(m.notices, e.Text)
		}
	}
}

func (s *sea) hear(m *member, data []byte) { s.take(m, m.Receive(s.now-m.began, data)) }

func (s *sea) give(from *member, verb survey.Verb) *Order {
	o := &Order{Verb: verb, At: reef.Grid.Unproject(reef.Grid.Centre(777))}
	from.Give(s.now-from.began, o)
	return o
}

// until runs until a condition holds, or for a span, and reports which.
func (s *sea) until(span time.Duration, done func() bool) bool {
	for end := s.now + span; s.now < end; {
		if s.now += step; done != nil && done() {
			return true
		}
		s.Step(s.now, func(to int, data []byte) { s.hear(s.members[to], data) })
		for i, m := range s.members {
			frame, events := m.Tick(s.now - m.began)
			if s.take(m, events); frame != nil {
				m.frames = append(m.frames, frame)
				s.Send(i, frame)
			}
		}
	}
	return false
}

func (s *sea) run(span time.Duration) { s.until(span, nil) }

// meet runs until everyone has had everyone's status.
func (s *sea) meet() *sea {
	s.Helper()
	if !s.until(time.Hour, func() bool {
		return !slices.ContainsFunc(s.members, func(m *member) bool {
			return len(slices.DeleteFunc(m.Members(), func(p Member) bool { return !p.InTouch || p.StatusAge > time.Hour })) < len(s.members)-1
		})
	}) {
		s.Fatal("they never met")
	}
	return s
}

func (s *sea) settle() {
	s.Helper()
	if !s.meet().until(3*time.Hour, func() bool {
		return !slices.ContainsFunc(s.members, func(m *member) bool { return !m.Settled() })
	}) {
		s.Fatal("the link never settled")
	}
}

// sample gives a member a new summary of a cell.
func (s *sea) sample(m *member, kind estimator.Kind, cell int) {
	n := float64(1 + s.rng.IntN(20))
	summary := estimator.Summary{Kind: kind, Cell: cell, Samples: n, Weight: n * (0.2 + 0.8*s.rng.Float64())}
	width := map[estimator.Kind]int{estimator.OfSpectra: 3, estimator.OfPhotos: 3, estimator.OfLabels: 3 + len(m.added), estimator.OfFeatures: 6}[kind]
	for range width {
		summary.Values = append(summary.Values, s.rng.Float64()/3)
	}
	m.share(summary)
}

func (m *member) share(s estimator.Summary) {
	m.own[keyOf(s)] = s
	m.Share(m.added, []estimator.Summary{s})
}

// holds folds a member's records into what they say of an origin.
func (m *member) holds(origin uint64) (cells map[key]estimator.Summary, classes []string) {
	cells, revisions := map[key]estimator.Summary{}, map[key]uint64{}
	for _, h := range m.Heard {
		if h.Origin != origin {
			continue
		}
		classes = h.Classes
		for _, summary := range h.Summaries {
			if k := keyOf(summary); h.Revision > revisions[k] {
				cells[k], revisions[k] = summary, h.Revision
			}
		}
	}
	maps.DeleteFunc(cells, func(_ key, s estimator.Summary) bool { return s.Weight == 0 })
	return cells, classes
}

// agree checks that everyone holds exactly what everyone else has.
func (s *sea) agree() {
	s.Helper()
	for i, from := range s.members {
		want := map[key]estimator.Summary{}
		for k, summary := range from.own {
			if summary.Weight > 0 {
				want[k] = from.cellOf(summary).Summary
			}
		}
		for j, to := range s.members {
			if got, classes := to.holds(from.Origin); i != j && (!reflect.DeepEqual(got, want) || !slices.Equal(classes, from.added)) {
				s.Fatalf("member %d holds %d cells and classes %v of member %d, which has %d and %v, or they differ", j, len(got), classes, i, len(want), from.added)
			}
		}
	}
}
