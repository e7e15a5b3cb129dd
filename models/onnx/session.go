package onnx

import (
	"fmt"
	"runtime"
)

// Session holds the working memory for running a model. It is not safe for
// concurrent use, and needs no closing.
type Session struct {
	inputs, outputs int
	backend         backend
}

// backend is an engine's side of a session.
type backend interface {
	run(rows int, in, out []float32) error
	close()
}

// NewSession returns a session that runs on its caller's goroutine alone.
func (m *Model) NewSession() *Session { return m.NewParallelSession(1) }

// NewParallelSession returns a session that shares large work between so many
// threads, or as many as Go may use if that is fewer.
func (m *Model) NewParallelSession(threads int) *Session {
	s := &Session{m.Inputs(), m.Outputs(), m.start(max(1, min(threads, runtime.GOMAXPROCS(0))))}
	runtime.AddCleanup(s, backend.close, s.backend)
	return s
}

// Run computes a row of out for each row of in. The built-in executor fails only
// if their lengths do not fit the model, and allocates only when a batch is the
// largest so far.
func (s *Session) Run(in, out []float32) error {
	rows := len(in) / s.inputs
	if len(in) != rows*s.inputs {
		return fmt.Errorf("the model takes rows of %d values, but was given %d", s.inputs, len(in))
	}
	if len(out) != rows*s.outputs {
		return fmt.Errorf("the model gives %d values for %d rows, but there is room for %d", rows*s.outputs, rows, len(out))
	}
	err := s.backend.run(rows, in, out)
	runtime.KeepAlive(s)
	return err
}
