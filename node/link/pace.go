package link

import "time"

// pacer keeps a member to its share of the medium.
type pacer struct {
	begun bool
	// free is when the frames sent so far have been paid for, and clear is when
	// the last has left, with a pause.
	free, clear time.Duration
}

// slack is how late a Tick may come without costing the member any of its share.
const slack = 200 * time.Millisecond

func (l *Link) airtime(bytes int) time.Duration {
	return time.Duration(8*bytes) * time.Second / time.Duration(l.config.BitRate)
}

// claim is a member's weight in the division of the medium. A tablet has little
// to say but acknowledgements.
func (h *hello) claim() float64 {
	if h.tablet {
		return 1
	}
	return 4
}

// claims adds up ours and those of the peers: all that are known, or those in touch.
func (l *Link) claims(all bool) float64 {
	sum := l.me.claim()
	for _, p := range l.peers {
		if p != nil && (all || p.inTouch) {
			sum += p.claim()
		}
	}
	return sum
}

// share is the part of the medium that is ours. One who hears nobody leaves room
// for those who are yet to be heard.
func (l *Link) share() float64 {
	if claims := l.claims(false); claims > l.me.claim() {
		return 0.98 * l.me.claim() / claims
	}
	return l.me.claim() / 8
}

// statusEvery keeps a status to about an eighth of a share.
func (l *Link) statusEvery(share float64) time.Duration {
	return max(time.Second, time.Duration(float64(l.airtime(100))/share))
}

// patience is how long a peer may be silent and still be in touch.
func (l *Link) patience(p *peer) time.Duration {
	return max(10*time.Second, 6*l.statusEvery(p.claim()/l.claims(true)))
}

// mayTalk reports whether a routine frame may go now, and whether an urgent one
// may, which borrows from the share to come.
func (l *Link) mayTalk() (routine, urgent bool) {
	p := &l.pacer
	if !p.begun {
		// Members that are switched on together must not speak together.
		p.begun, p.free = true, l.now+time.Duration(l.rng.Float64()*float64(l.airtime(overhead)))
		p.clear = p.free
	}
	if l.outOfTurn() {
		return false, false
	}
	credit := time.Duration(float64(l.airtime(2*mostBytes)) / l.share())
	return l.now >= max(p.free, p.clear), l.now >= p.clear && p.free-l.now < credit
}

// spend pays for a frame. The jitter keeps members from colliding time after time.
func (l *Link) spend(bytes int) {
	p, air := &l.pacer, float64(l.airtime(bytes))
	rest := air * (1/l.share() - 1) * (0.7 + 0.6*l.rng.Float64())
	p.free, p.clear = max(p.free, l.now-slack-l.airtime(mostBytes))+time.Duration(air+rest), l.now+time.Duration(air+min(air, rest))-slack/2
}

// outOfTurn reports that a tablet should wait for its only peer's next frame, and
// speak in the pause after it: a modem that is sending cannot hear.
func (l *Link) outOfTurn() bool {
	p := l.find(func(p *peer) bool { return p.inTouch && !p.tablet })
	if p == nil || !l.me.tablet || l.claims(false) > l.me.claim()+p.claim() {
		return false
	}
	silent := l.now - p.heardAt
	return silent > slack && silent < l.airtime(2*mostBytes)
}
