package sim

import (
	"slices"
	"time"

	"reefnode/drivers/autopilot"
	"reefnode/drivers/spectrometer"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// thinking is how long each of the node's jobs is taken to last.
const thinking = 300 * time.Millisecond

// Flight is the real node wired to a World, with no goroutines between them.
type Flight struct {
	World  *World
	Core   *node.Core
	Worker *node.Worker
	// Records holds what the node has recorded, until the caller takes it.
	Records []survey.Record
	Said    string // its last line for the pilot

	// Lens examines the frames of a world that has a camera.
	Lens *node.Lens

	// Send takes the node's bytes for the autopilot: by default straight there.
	Send func([]byte)
	// Options and Link are those of the node's next start.
	Options loop.Options
	Link    autopilot.Options

	results []result // in order of falling due
}

type result struct {
	due   time.Duration
	event loop.Event
}

// NewFlight starts a node in a world, carrying on from memory.
func NewFlight(w *World, worker *node.Worker, mission survey.Mission, memory loop.Memory) *Flight {
	f := &Flight{World: w, Send: w.Vehicle.Receive}
	// Where the truth is missing the spectrometer is silent too, and that is no
	// failure, so it is watched only if it is going to fail.
	watched := func(name string) bool {
		return slices.ContainsFunc(w.scene.Faults, func(f Fault) bool { return f.Name == name })
	}
	o := loop.Options{AutoStart: true, Spectrometer: watched(deadSensor) && w.scene.Sensors != Camera}
	if w.lens != nil {
		o.Camera = w.scene.Camera.Camera
		o.Camera.Watched, o.Camera.Alone = watched(deadCamera), w.scene.Sensors == Camera
	}
	f.Options = o
	f.Start(worker, mission, memory)
	return f
}

// Start puts a new process in the place of the node's last, whose jobs are lost.
func (f *Flight) Start(worker *node.Worker, mission survey.Mission, memory loop.Memory) {
	lines, _ := spectrometer.New(spectrometer.Options{}, nil) // only a calibration can fail
	core := node.NewCore(loop.New(f.World.Site, mission, memory, f.Options), f.Link, lines, sink{f})
	if f.Core != nil {
		core.Store = f.Core.Store
	}
	f.Core, f.Worker, f.results = core, worker, nil
}

// Step runs the world and the node for a tenth of a second.
func (f *Flight) Step() {
	mavlink, line := f.World.Step()
	f.Core.Advance(Step)
	f.Core.FromAutopilot(mavlink)
	f.Sense(line, f.World.Frame())
}

// Sense ends the node's step with what its sensors have sent, if anything.
func (f *Flight) Sense(line, frame []byte) {
	f.Core.FromSpectrometer(spectrometer.Seabed, line, false)
	if frame != nil && f.Lens != nil {
		f.results = append(f.results, result{f.World.Now + thinking, f.Lens.Examine(frame, f.Core.Now())})
	}
	f.tick()
}

// idle is Step once the vehicle is out of the water, when only its link goes on.
func (f *Flight) idle() {
	f.World.Now += Step
	f.Core.Advance(Step)
	f.tick()
}

func (f *Flight) tick() {
	for len(f.results) > 0 && f.results[0].due <= f.World.Now {
		event := f.results[0].event
		f.results = f.results[1:]
		f.Core.Handle(event)
	}
	f.Core.Tick()
}

// Thinking reports whether any job's result has yet to reach the loop.
func (f *Flight) Thinking() bool { return len(f.results) > 0 }

type sink struct{ *Flight }

func (s sink) Send(data []byte)     { s.Flight.Send(data) }
func (s sink) Keep(r survey.Record) { s.Records = append(s.Records, r) }
func (s sink) Say(line loop.Say)    { s.Said = line.Text }

func (s sink) Queue(job loop.Job) {
	if event := s.Worker.Do(job); event != nil {
		s.results = append(s.results, result{s.World.Now + thinking, event})
	}
}
