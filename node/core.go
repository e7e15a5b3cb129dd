package node

import (
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/spectrometer"
	"reefnode/drivers/spectrometer/device"
	"reefnode/node/link"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// Sink takes what a Core produces. No method may block.
type Sink interface {
	Send(toAutopilot []byte)
	Keep(survey.Record)
	Queue(loop.Job)
	Say(loop.Say)
}

// tallyEvery is how often what the ports have skipped is recorded.
const tallyEvery = 10 * time.Second

// Core turns the devices' bytes into the loop's events, and its commands back
// into bytes.
type Core struct {
	Loop *loop.Loop
	// Sensor's outgoing bytes are for the caller to send.
	Sensor *spectrometer.Sensor
	// KeepCounts records the spectrometer's readings as well as the samples.
	KeepCounts bool
	// FollowAutopilot lets the autopilot's clock hurry the survey's along, to
	// keep up with a simulator that runs faster than real time.
	FollowAutopilot bool

	// Store is given each photo to keep, and Skipped adds a camera's counts to
	// totals. Neither may block, and either may be nil.
	Store   func(loop.Store)
	Skipped func(totals map[string]int)

	// Link is nil until Join. Refused, if set, counts the frames that its modem would not send.
	Link    *link.Link
	Refused func() int
	sharing sharing
	orders  orders

	spectrum []float32 // the latest
	photo    []byte

	sink      Sink
	autopilot *autopilot.Driver
	kind      autopilot.Kind

	now time.Duration
	// The autopilot's clock at its last position, and ours then.
	boot, nowAtBoot time.Duration

	tallied   map[string]int
	talliedAt time.Duration
}

// NewCore wires a loop to its devices and a sink.
func NewCore(l *loop.Loop, ids autopilot.Options, sensor *spectrometer.Sensor, sink Sink) *Core {
	return &Core{Loop: l, Sensor: sensor, sink: sink, autopilot: autopilot.New(ids), now: l.Memory().Time, orders: orders{answers: map[int]func(string){}}}
}

// Advance moves the survey's clock on.
func (c *Core) Advance(elapsed time.Duration) {
	c.now += elapsed
	c.sharing.now += elapsed
}

// Now is the survey's clock.
func (c *Core) Now() time.Duration { return c.now }

// Tick does whatever has fallen due.
func (c *Core) Tick() {
	c.autopilot.Tick(c.now)
	c.Sensor.Tick(c.now)
	if c.now-c.talliedAt >= tallyEvery || c.Loop.Memory().Phase == survey.Finished {
		c.Tally()
	}
	if c.Handle(loop.Tick{}); c.Link != nil {
		c.tickLink()
	}
}

// Latest returns the last sample's spectrum and the last photo's file; either may be nil.
func (c *Core) Latest() (spectrum []float32, photo []byte) { return c.spectrum, c.photo }

// Tally records what the ports have skipped since it was last called.
func (c *Core) Tally() {
	mav := c.autopilot.Counts()
	totals := map[string]int{
		"autopilot: garbage bytes": mav.Garbage, "autopilot: damaged frames": mav.Damaged,
		"autopilot: unsigned frames": mav.Unsigned, "autopilot: frames with the wrong key": mav.WrongKey,
		"autopilot: replayed frames": mav.Replayed, "autopilot: other vehicles' messages": mav.OtherVehicles,
	}
	for _, status := range c.Sensor.Status() {
		totals["spectrometer: garbage bytes"] += status.Skipped
		totals["spectrometer: unanswered requests"] += status.Timeouts
	}
	if c.Link != nil {
		c.tallyLink(totals)
	}
	if c.Skipped != nil {
		c.Skipped(totals)
	}
	news := loop.Skipped{}
	for kind, total := range totals {
		if total > c.tallied[kind] {
			news[kind] = total - c.tallied[kind]
		}
	}
	if c.tallied, c.talliedAt = totals, c.now; len(news) > 0 {
		c.Handle(news)
	}
}

// FromAutopilot takes bytes from the autopilot's port.
func (c *Core) FromAutopilot(data []byte) {
	for _, report := range c.autopilot.Receive(data) {
		switch r := report.(type) {
		case autopilot.Heartbeat:
			c.kind = r.Kind
		case autopilot.Order:
			c.obey(orderOf(r), func(refusal string) { c.autopilot.Answer(r, refusal == "") })
		case autopilot.Position:
			if c.FollowAutopilot && c.boot > 0 {
				c.now = max(c.now, c.nowAtBoot+r.Boot-c.boot)
				c.autopilot.Tick(c.now)
				c.Sensor.Tick(c.now)
			}
			c.boot, c.nowAtBoot = r.Boot, c.now
		}
		if e := eventOf(report); e != nil {
			c.Handle(e)
		}
	}
}

// FromSpectrometer takes bytes from one of the spectrometer's ports. fresh marks
// the first of a connection.
func (c *Core) FromSpectrometer(port int, data []byte, fresh bool) {
	for _, s := range c.Sensor.Receive(c.now, port, data, fresh) {
		r := loop.Reading{Age: s.Age, Fault: s.Fault(), Reflectance: func(v loop.View) ([]float32, error) {
			return c.Sensor.Reflectance(s, spectrometer.View(v))
		}}
		for i, frame := range []device.Frame{s.Seabed, s.Light} {
			if c.KeepCounts && frame.Counts != nil {
				r.Counts = append(r.Counts, survey.Counts{Sample: survey.Sample{Spectrum: frame.Counts}, Exposure: frame.Exposure, Upward: i == spectrometer.Downwelling})
			}
		}
		c.Handle(r)
	}
}

// Handle steps the loop with one event, such as a job's result.
func (c *Core) Handle(e loop.Event) {
	if shared, ok := e.(loop.Shared); ok {
		c.sharing.waiting, c.sharing.asking = append(c.sharing.waiting, shared), false
		return
	}
	for _, command := range c.Loop.Step(c.now, e) {
		switch command := command.(type) {
		case loop.Goto:
			c.autopilot.SetSpeed(command.Speed)
			c.autopilot.Goto(command.At, command.Depth)
		case loop.SetMode:
			c.autopilot.SetMode(modeOf(c.kind, command.Mode))
		case loop.Ascend:
			c.autopilot.HoldDepth(0)
		case loop.SetOrigin:
			c.autopilot.SetOrigin(command.At)
		case loop.Reply:
			c.answer(command)
		case loop.Say:
			c.autopilot.Tell(severities[command.Severity], "reefnode "+command.Text)
			c.sink.Say(command)
		case loop.Keep:
			c.sink.Keep(command.Record)
			c.note(command.Body)
		case loop.Store:
			if c.photo = command.File; c.Store != nil {
				c.Store(command)
			}
		case loop.Plan:
			command.Peers = c.peers()
			c.sink.Queue(command)
		case loop.Job:
			c.sink.Queue(command)
		}
	}
	if data := c.autopilot.Outgoing(); data != nil {
		c.sink.Send(data)
	}
}
