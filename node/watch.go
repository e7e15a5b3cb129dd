package node

import (
	"fmt"

	"reefnode/node/console"
	"reefnode/node/link"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// Watcher shows a Core on a console, and gives it the console's orders. Its
// methods are for the goroutine that steps the core. A nil one has no console.
type Watcher struct {
	Note string // see [console.View]

	console *console.Console
	core    *Core
	mission survey.Mission
	tablet  bool
	// committed counts the records on disk; nil in a simulation.
	committed func() uint64

	pending  map[int]int // the ID of each unsettled action, by that of its order
	met      []sighting  // the member with ID n is met[n-1]
	spectrum []float32   // as last shown
	photo    []byte
}

// Watch joins a core to a console, which may be nil.
func Watch(c *console.Console, core *Core, mission survey.Mission) *Watcher {
	if c == nil {
		return nil
	}
	core.sink = echo{core.sink, c}
	return &Watcher{console: c, core: core, mission: mission, pending: map[int]int{}}
}

// echo is a Sink that repeats its lines on a console.
type echo struct {
	Sink
	console *console.Console
}

func (e echo) Say(s loop.Say) {
	e.console.Say(console.Level(s.Severity), s.Text)
	e.Sink.Say(s)
}

// openConsole opens the console, if there is to be one. In mid-dive nothing that
// is wrong with it may keep the node from bringing the vehicle home, and on deck
// only one that was asked for matters.
func (s *session) openConsole(o Options) (*console.Console, error) {
	if o.Console == nil {
		return nil, nil
	}
	c, err := console.Open(*o.Console, s.site)
	if err != nil && (s.file != nil || o.Console.Address+o.Console.TokenFile == "") {
		o.Log.Error("going on without the console", "cause", err)
		return nil, nil //nolint:nilerr // it is logged
	}
	return c, err
}

func (w *wiring) watch(core *Core, s *session, o Options) {
	if w.watcher = Watch(w.console, core, s.file.Mission); w.watcher != nil {
		w.watcher.tablet, w.watcher.committed = o.Autopilot == "", w.recorder.Committed
	}
}

// Act does what a button asks.
func (w *Watcher) Act(a console.Action) {
	defer w.Show()
	if _, pressed := buttons[a.Kind]; pressed || a.Kind == console.AddClass {
		fate, why := w.core.press(a)
		w.console.Settle(a.ID, fate, why)
		return
	}
	order := link.Order{Verb: survey.Verb(a.Kind)}
	if a.To > 0 {
		order.To = w.met[a.To-1].origin
	}
	if a.Kind == console.Look {
		order.At = w.core.Loop.Site().Grid.Unproject(a.At)
	}
	w.pending[w.core.Order(order.To, order.Verb, order.At)] = a.ID
}

var fates = map[link.State]console.Fate{link.Obeyed: console.Acknowledged, link.Refused: console.Refused, link.Expired: console.Expired}

// Show brings the console up to date. It should be called several times a second.
func (w *Watcher) Show() {
	if w == nil {
		return
	}
	if len(w.pending) > 0 {
		for _, o := range w.core.Orders() {
			if id, ok := w.pending[o.ID]; ok && o.State != link.Pending {
				w.console.Settle(id, fates[o.State], o.Reason)
				delete(w.pending, o.ID)
			}
		}
	}
	spectrum, photo := w.core.Latest()
	if isNew(&w.spectrum, spectrum) {
		w.console.ShowSpectrum(spectrum)
	}
	if isNew(&w.photo, photo) {
		w.console.ShowPhoto(photo)
	}
	w.console.Publish(w.view())
}

// isNew reports whether latest is another slice than shown, and makes it that.
func isNew[T any](shown *[]T, latest []T) bool {
	same := len(latest) == 0 || len(*shown) > 0 && &latest[0] == &(*shown)[0]
	*shown = latest
	return !same
}

func (w *Watcher) view() console.View {
	l := w.core.Loop
	v := console.View{Note: w.Note, Samples: l.Memory().Samples + l.Memory().Labels}
	health := l.SensorHealth()
	if !w.tablet {
		health = append(l.VehicleHealth(), health...)
	}
	for _, h := range health {
		v.Devices = append(v.Devices, console.Device{Name: h.Device, Level: console.Level(h.Severity), Detail: h.Detail})
	}
	if !w.tablet || l.Memory().Posed {
		v.Members = append(v.Members, w.self())
	}
	for _, name := range l.Hazards() {
		v.Alarms = append(v.Alarms, console.Alarm{Level: console.Level(loop.SeverityOf(name)), Text: name})
	}
	w.addCard(&v)
	w.addPeers(&v)
	w.addDive(&v)
	return v
}

// addCard says whether the survey file is keeping up.
func (w *Watcher) addCard(v *console.View) {
	if w.committed == nil {
		return
	}
	card := console.Device{Name: "Survey file", Detail: "recording"}
	if w.core.sharing.unrecorded {
		card.Level, card.Detail = console.Critical, fmt.Sprint(w.core.Loop.Memory().Records-w.committed(), " records behind")
	}
	v.Devices = append(v.Devices, card)
}
