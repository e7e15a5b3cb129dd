package link

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"time"

	"reefnode/node/survey"
	"reefnode/site"
)

// LeastBitRate is the slowest medium that a link will use.
const LeastBitRate = 10

// mostBitRate is more than any has use for.
const mostBitRate = 20000

// Config describes one member.
type Config struct {
	// Members must have the same site file and model.
	Site     *site.Site
	SiteFile []byte
	Model    string

	Origin uint64 // of its survey
	// Epoch must be higher than any that the origin has spoken with before.
	Epoch   int
	Name    string
	Tablet  bool // it takes no orders, and needs little of the air
	Number  int  // in its fleet, or 0
	AtStops bool // it samples only at its stations

	// BitRate is the medium's, in bit/s, which all members share.
	BitRate int
	Key     *Key // nil gives and takes no orders
	Seed    uint64

	// What the survey has recorded from others.
	Heard  []*survey.Heard
	Alarms []survey.Alarm
}

// Event is one of *survey.Heard and *survey.Alarm, which are to be recorded,
// an estimator.Tuning for a tablet to adopt, [Command], and [Notice].
type Event any

// Notice is a line for the log.
type Notice struct {
	Text    string
	Trouble bool
}

// Counts are totals since the link began.
type Counts struct {
	Sent, SentBytes, Received int // frames, and their bytes
	Garbage                   int // bytes in no sound frame
	Foreign                   int // frames of other sites, versions and strangers
	Forged                    int // orders that failed authentication
	Late                      int // orders that came after they expired
}

// Link is one member's end. It is not safe for concurrent use.
type Link struct {
	*layout
	config Config
	rng    *rand.Rand
	now    time.Duration
	events []Event
	said   map[string]time.Duration
	counts Counts

	me     hello
	tag    uint32
	sentAt []time.Duration // each frame of this lap

	scanner    scanner
	peers      [mostPeers]*peer
	origins    map[uint64]*origin
	remembered int // of those, from before this process

	outbox outbox
	pacer  pacer
	orders orders

	status           Status
	statusAt         time.Duration // when it is next due
	helloAt          time.Duration // and that
	foreignAt, named time.Duration // when a member of another site was last heard, and answered
}

// longAgo is before any time that is given, and safe to subtract from one.
const longAgo = time.Duration(math.MinInt64 / 4)

// New returns a member that has heard nobody yet.
func New(c Config) (*Link, error) {
	if c.BitRate < LeastBitRate {
		return nil, fmt.Errorf("a link of %d bit/s is too slow: it needs at least %d", c.BitRate, LeastBitRate)
	} else if c.Epoch > math.MaxUint16 {
		return nil, fmt.Errorf("the survey has joined a link %d times, and can do so no more: begin another", math.MaxUint16)
	}
	c.BitRate = min(c.BitRate, mostBitRate)
	l := &Link{
		layout: layoutOf(c.Site), rng: rand.New(rand.NewPCG(c.Seed, c.Origin+uint64(c.Epoch))),
		said: map[string]time.Duration{}, origins: map[uint64]*origin{}, foreignAt: longAgo, named: longAgo,
		outbox: outbox{byKey: map[key]*entry{}}, orders: orders{latest: map[uint64]uint32{}},
		me: hello{
			origin: c.Origin, epoch: uint16(c.Epoch), tablet: c.Tablet, atStops: c.AtStops, number: c.Number,
			site: crc32.Update(crc32.Checksum(c.SiteFile, castagnoli), castagnoli, []byte(c.Model)),
		},
	}
	l.tag, l.status = l.rng.Uint32N(1<<tagBits), Status{Battery: -1, Left: -1}
	l.remember(c.Heard, c.Alarms)
	c.SiteFile, c.Heard, c.Alarms = nil, nil, nil
	if l.config = c; c.Name != "" {
		l.put(key{aName, 0}, &name{0, c.Name}, nameRank)
	}
	return l, nil
}

// Counts returns the totals so far.
func (l *Link) Counts() Counts {
	l.counts.Garbage = l.scanner.garbage
	return l.counts
}

// Receive takes bytes from the medium, cut anywhere. now never goes back.
func (l *Link) Receive(now time.Duration, data []byte) []Event {
	l.now = now
	for _, f := range l.scanner.scan(data) {
		l.take(f)
	}
	return l.drain()
}

// Tick returns a frame if it is time to send one. It needs calling about ten
// times a second.
func (l *Link) Tick(now time.Duration) (frame []byte, events []Event) {
	l.now = now
	l.watchPeers()
	l.expireOrders()
	if routine, urgent := l.mayTalk(); routine || urgent {
		frame = l.compose(routine)
	}
	return frame, l.drain()
}

func (l *Link) drain() []Event {
	events := l.events
	l.events = nil
	return events
}

// complain reports trouble, but not the same trouble for ten minutes.
func (l *Link) complain(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if last, ok := l.said[text]; ok && l.now-last < 10*time.Minute {
		return
	} else if len(l.said) > 100 {
		clear(l.said)
	}
	l.said[text] = l.now
	l.events = append(l.events, Notice{text, true})
}

// retag starts a new lap, when frame numbers run out or the tag is another's too.
func (l *Link) retag() {
	l.me.lap++
	l.tag, l.sentAt, l.statusAt = l.rng.Uint32N(1<<tagBits), nil, l.now
	l.outbox.land()
	for _, p := range l.peers {
		if p != nil {
			p.acked = -1
		}
	}
}
