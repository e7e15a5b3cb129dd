package sim

import (
	"reefnode/drivers/autopilot"
	"reefnode/drivers/spectrometer"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/node/survey"
)

// Tablet is the real node with no vehicle and no goroutines: the far end of a link.
type Tablet struct {
	Core   *node.Core
	Worker *node.Worker
	// Records holds what the node has recorded, until the caller takes it.
	Records []survey.Record

	results []loop.Event
}

// NewTablet starts one, carrying on from memory. It has yet to join a link.
func NewTablet(w *World, worker *node.Worker, memory loop.Memory) *Tablet {
	t := &Tablet{Worker: worker}
	lines, _ := spectrometer.New(spectrometer.Options{}, nil) // only a calibration can fail
	t.Core = node.NewCore(loop.New(w.Site, worker.Mission(), memory, loop.Options{}), autopilot.Options{}, lines, tabletSink{t})
	return t
}

// Step runs it for as long as a [Flight.Step].
func (t *Tablet) Step() {
	t.Core.Advance(Step)
	for ; len(t.results) > 0; t.results = t.results[1:] {
		t.Core.Handle(t.results[0])
	}
	t.Core.Tick()
}

type tabletSink struct{ *Tablet }

func (tabletSink) Send([]byte)            {}
func (tabletSink) Say(loop.Say)           {}
func (s tabletSink) Keep(r survey.Record) { s.Records = append(s.Records, r) }

func (s tabletSink) Queue(job loop.Job) {
	if event := s.Worker.Do(job); event != nil {
		s.results = append(s.results, event)
	}
}
