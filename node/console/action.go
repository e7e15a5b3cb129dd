package console

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"reefnode/site/geo"
)

// Kind is what a button asks for.
type Kind string

// The orders, to a vehicle.
const (
	Start   Kind = "start"
	Hold    Kind = "hold"
	Return  Kind = "return"
	Surface Kind = "surface"
	Look    Kind = "look"
)

// The diver's own buttons.
const (
	Here     Kind = "here" // "I am at the station"
	Log      Kind = "log"
	Skip     Kind = "skip"
	Undo     Kind = "undo"
	Home     Kind = "home"
	AddClass Kind = "class"
)

// Action is a button pressed, and checked as far as the console can.
type Action struct {
	ID    int       `json:"id"` // for [Console.Settle]
	Kind  Kind      `json:"kind"`
	To    int       `json:"to"`    // an order's [Member]
	At    geo.XY    `json:"at"`    // for Look
	Leg   int       `json:"leg"`   // see [Dive]
	Cover []float32 `json:"cover"` // for Log: a share of each of the dive's classes
	Class string    `json:"class"` // for AddClass
}

// Fate is what has become of an action.
type Fate string

// An action is Sent until it is settled.
const (
	Sent         Fate = "sent"
	Acknowledged Fate = "acknowledged"
	Refused      Fate = "refused"
	Expired      Fate = "expired"
)

const (
	keptTickets = 64
	// takeWithin is how long an action waits for the owner. It is never queued,
	// so an owner that was stalled does not act on it late.
	takeWithin = 2 * time.Second
	// shelfLife is the oldest that the screen may be on which a button was pressed.
	shelfLife    = 10 * time.Second
	longestClass = 40 // characters
)

// ticket is an action as the page sends it, and then follows it.
type ticket struct {
	Action
	// Key is the sender's own name for it, so that sending it twice does it once.
	Key string `json:"key"`
	// Boot and When are those of the state that was on the screen, if any.
	Boot string        `json:"boot,omitempty"`
	When time.Duration `json:"when"`
	Fate Fate          `json:"fate"`
	Why  string        `json:"why"`
}

// Actions gives each action once. The owner must [Console.Settle] it.
func (c *Console) Actions() <-chan Action {
	if c == nil {
		return nil
	}
	return c.actions
}

// Settle says what became of an action, and why.
func (c *Console) Settle(id int, fate Fate, why string) {
	c.locked(func() {
		if i := slices.IndexFunc(c.tickets, func(t ticket) bool { return t.ID == id }); i >= 0 {
			c.tickets[i].Fate, c.tickets[i].Why = fate, why
		}
	})
}

func (c *Console) serveAction(w http.ResponseWriter, r *http.Request) {
	// No form can send this type, even from a browser that does not say where it is.
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		http.Error(w, "an action is application/json", http.StatusUnsupportedMediaType)
		return
	}
	var t ticket
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, 8<<10))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&t); err != nil {
		http.Error(w, "not an action: "+err.Error(), http.StatusBadRequest)
		return
	}
	var repeated bool
	if c.locked(func() { repeated = c.issue(&t) }); !repeated && t.Fate == Sent {
		select {
		case c.actions <- t.Action:
		case <-time.After(takeWithin):
			t.Fate, t.Why = Expired, "the node did not take it"
			c.Settle(t.ID, t.Fate, t.Why)
		}
	}
	reply(w, t)
}

// issue numbers and files a ticket, or replaces it by the one that it repeats.
func (c *Console) issue(t *ticket) (repeated bool) {
	t.ID = 1
	for _, old := range c.tickets {
		if t.Key != "" && old.Key == t.Key {
			*t = old
			return true
		}
		t.ID = old.ID + 1
	}
	t.Fate, t.Why = Sent, ""
	if t.Boot != "" && (t.Boot != c.boot || c.clock()-t.When > shelfLife) {
		t.Fate, t.Why = Expired, "the page was out of date"
	} else if err := c.vet(&t.Action); err != nil {
		t.Fate, t.Why = Refused, err.Error()
	}
	t.Boot, t.When = "", c.clock()
	c.tickets = append(last(c.tickets, keptTickets-1), *t)
	return false
}

// vet checks an action against the view, and tidies it.
func (c *Console) vet(a *Action) error {
	dive := c.view.Dive
	switch a.Kind {
	case Start, Hold, Return, Surface, Look:
		if !slices.ContainsFunc(c.view.Members, func(m Member) bool { return m.ID == a.To && m.Orders }) {
			return errors.New("that vehicle takes no orders from here")
		}
		if _, inside := c.site.Grid.Index(a.At); a.Kind == Look && !inside {
			return errors.New("that place is outside the site")
		}
		return nil
	case Here, Log, Skip, Undo, Home, AddClass:
	default:
		return fmt.Errorf("there is no action %.20q", a.Kind)
	}
	switch {
	case dive == nil:
		return errors.New("this node guides no diver")
	case a.Kind == AddClass:
		a.Class = strings.Join(strings.Fields(a.Class), " ")
		if a.Class == "" || utf8.RuneCountInString(a.Class) > longestClass || strings.ContainsFunc(a.Class, unicode.IsControl) {
			return fmt.Errorf("a class's name is 1 to %d characters of text", longestClass)
		}
	case a.Kind == Log:
		return a.share(len(dive.Classes))
	}
	return nil
}

// share scales the cover to sum to 1. Classes that it lacks were added after it
// was tallied.
func (a *Action) share(classes int) error {
	sum := 0.0
	for _, v := range a.Cover {
		sum += float64(v)
	}
	if sum <= 0 || len(a.Cover) > classes || slices.Min(a.Cover) < 0 {
		return errors.New("cover is a share of each class, and not all of them 0")
	}
	shares := make([]float32, classes)
	for i, v := range a.Cover {
		shares[i] = float32(float64(v) / sum)
	}
	a.Cover = shares
	return nil
}
