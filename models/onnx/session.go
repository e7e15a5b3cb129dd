package onnx

import "fmt"

// A block of rows is small enough to stay in the second-level cache.
const (
	maxBlockRows     = 240
	maxBlockElements = 1 << 17
)

// Session holds the working memory for running a model. It is not safe for
// concurrent use.
type Session struct {
	program *program
	memory  []float32
}

// NewSession returns a session; it is cheap, and takes memory as it needs it.
func (m *Model) NewSession() *Session { return &Session{program: &m.program} }

// Run computes a row of out for each row of in. It fails only if their lengths
// do not fit the model, and allocates only when a batch is the largest so far.
func (s *Session) Run(in, out []float32) error {
	p := s.program
	rows := len(in) / p.in.width
	if len(in) != rows*p.in.width {
		return fmt.Errorf("the model takes rows of %d values, but was given %d", p.in.width, len(in))
	}
	if len(out) != rows*p.out.width {
		return fmt.Errorf("the model gives %d values for %d rows, but there is room for %d", rows*p.out.width, rows, len(out))
	}
	block := min(rows, maxBlockRows, 1+maxBlockElements/max(p.width, 1))
	if len(s.memory) < block*p.width {
		s.memory = make([]float32, block*p.width)
	}
	for i := 0; i < rows; i += block {
		p.run(min(block, rows-i), in[i*p.in.width:], out[i*p.out.width:], s.memory)
	}
	return nil
}
