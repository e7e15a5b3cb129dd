package node

import (
	"reefnode/node/link"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site/geo"
)

// orders are those that pass through a Core.
type orders struct {
	last    int                          // ID
	given   []*link.Order                // the latest from Order
	answers map[int]func(refusal string) // for those that the loop has yet to reply to
}

// Order gives an order to the vehicle with an origin, and returns its ID. Zero
// is this vehicle, or for a tablet on a link the only vehicle that has been heard.
func (c *Core) Order(to uint64, verb survey.Verb, at geo.LatLon) (id int) {
	c.orders.last++
	o, s := &link.Order{ID: c.orders.last, To: to, Verb: verb, At: at}, &c.sharing
	c.orders.given = append(c.orders.given[max(0, len(c.orders.given)-63):], o)
	if c.Link != nil && (s.Tablet || to != 0 && to != s.Origin) {
		c.Link.Give(s.now, o)
		return o.ID
	}
	c.obey(loop.Order{Verb: verb, At: at, From: "console"}, func(refusal string) {
		if o.State, o.Reason = link.Obeyed, refusal; refusal != "" {
			o.State = link.Refused
		}
	})
	return o.ID
}

// Orders lists the latest that [Core.Order] has given, as they stand.
func (c *Core) Orders() (all []link.Order) {
	for _, o := range c.orders.given {
		all = append(all, *o)
	}
	return all
}

// obey hands the loop an order, and answer its reply, now or later.
func (c *Core) obey(o loop.Order, answer func(refusal string)) {
	c.orders.last++
	o.ID, c.orders.answers[c.orders.last] = c.orders.last, answer
	c.Handle(o)
}

func (c *Core) answer(r loop.Reply) {
	if answer := c.orders.answers[r.ID]; answer != nil {
		delete(c.orders.answers, r.ID)
		answer(r.Why)
	}
}
