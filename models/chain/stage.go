package chain

import (
	"slices"

	"reefnode/models/card"
	"reefnode/models/onnx"
	"reefnode/models/unmix"
)

// Stage turns rows of In values into rows of Out. It is not safe for concurrent
// use.
type Stage struct {
	In, Out int

	model  *onnx.Model   // either this
	solver *unmix.Solver // or this
	// Each works on a row in place, and may be nil.
	before, after func(row []float32)
	order         []int // for each output, which of the model's it is; may be nil

	session *onnx.Session
	scratch []float32
}

func stageOf(m *card.Model) Stage { return Stage{In: m.Inputs(), Out: m.Outputs(), model: m.Model} }

// Run evaluates rows into dst, which it resizes and returns.
func (s *Stage) Run(dst, rows []float32) []float32 {
	size := len(rows) / s.In * s.Out
	dst = slices.Grow(dst[:0], size)[:size]
	if s.before != nil {
		s.scratch = append(s.scratch[:0], rows...)
		rows = s.scratch
		for i := 0; i < len(rows); i += s.In {
			s.before(rows[i : i+s.In])
		}
	}
	s.evaluate(dst, rows)
	for i := 0; i < size && s.after != nil; i += s.Out {
		row := dst[i : i+s.Out]
		s.after(row)
		s.scratch = append(s.scratch[:0], row[:len(s.order)]...)
		for j, from := range s.order {
			row[j] = s.scratch[from]
		}
	}
	return dst
}

func (s *Stage) evaluate(dst, rows []float32) {
	if s.solver != nil {
		for i := range len(rows) / s.In {
			s.solver.Solve(dst[i*s.Out:][:s.Out], rows[i*s.In:][:s.In])
		}
		return
	}
	if s.session == nil {
		s.session = s.model.NewSession()
	}
	if err := s.session.Run(rows, dst); err != nil {
		panic(err) // only mismatched lengths fail, and these are derived from the model
	}
}

// fork reads only what never changes, so s may be running meanwhile.
func (s *Stage) fork() Stage {
	return Stage{In: s.In, Out: s.Out, model: s.model, solver: s.solver, before: s.before, after: s.after, order: s.order}
}

// Unadjusted returns the stage without what is done to the model's outputs.
func (s *Stage) Unadjusted() *Stage {
	raw := s.fork()
	raw.after = nil
	return &raw
}
