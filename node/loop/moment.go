package loop

import "time"

// moment is when something last happened, if it has.
type moment struct {
	at   time.Duration
	ever bool
}

func (m *moment) set(now time.Duration) { *m = moment{now, true} }

// within reports that it happened no longer ago than span.
func (m moment) within(now, span time.Duration) bool { return m.ever && now-m.at <= span }

// before reports that it happened, but longer ago than span.
func (m moment) before(now, span time.Duration) bool { return m.ever && now-m.at > span }

// hold keeps the moment at which a condition began to hold without a break.
func (m *moment) hold(now time.Duration, holds bool) {
	if !holds {
		*m = moment{}
	} else if !m.ever {
		m.set(now)
	}
}
