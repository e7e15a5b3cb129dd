package onnx

import (
	"reefnode/models/internal/compute"
	"reefnode/models/internal/kernel"
)

const (
	// A block of rows is small enough to stay in the second-level cache.
	maxBlockRows     = 96
	maxBlockElements = 1 << 17
	// Less work than this is done before another thread could be told of it.
	worthSharing = 1 << 18
)

// runner runs a program on some threads. They divide the blocks of a long batch
// between them, or else each step of a block.
type runner struct {
	program *program
	lanes   []lane
	team    *compute.Team // nil for one thread

	// What the team is doing: a step of the first lane's block, or else all of in.
	step    *step
	in, out []float32
}

// lane is one thread's own.
type lane struct {
	block
	frame compute.Frame
	_     [64]byte // off its neighbour's cache line
}

func (p *program) newRunner(threads int) backend {
	r := &runner{program: p, lanes: make([]lane, threads)}
	for i := range r.lanes {
		r.lanes[i].frame.Scratch = compute.Allocate(p.scratch)
	}
	if threads > 1 {
		r.team = compute.NewTeam(threads, r.help)
	}
	return r
}

func (r *runner) close() {
	if r.team != nil {
		r.team.Close()
	}
}

func (p *program) blockRows() int { return max(1, min(maxBlockRows, maxBlockElements/max(p.width, 1))) }

func (r *runner) run(rows int, in, out []float32) error {
	p := r.program
	if r.team == nil || rows*p.work < 8*worthSharing {
		r.through(&r.lanes[0], in, out, false)
		return nil
	}
	r.team.Begin()
	defer r.team.End()
	if p.blockRows() == 1 || rows < len(r.lanes)*p.blockRows() {
		r.through(&r.lanes[0], in, out, true)
		return nil
	}
	r.step, r.in, r.out = nil, in, out
	r.team.Run()
	r.in, r.out = nil, nil
	return nil
}

func (r *runner) help(part int) {
	p, l, parts := r.program, &r.lanes[part], len(r.lanes)
	if r.step != nil {
		p.run(r.step, &r.lanes[0].block, &l.frame, part, parts)
		return
	}
	rows := len(r.in) / p.input.size
	from, to := rows*part/parts, rows*(part+1)/parts
	r.through(l, r.in[from*p.input.size:to*p.input.size], r.out[from*p.output.size:], false)
}

// through runs rows block by block.
func (r *runner) through(l *lane, in, out []float32, share bool) {
	p := r.program
	for most := p.blockRows(); len(in) > 0; in, out = in[l.rows*p.input.size:], out[l.rows*p.output.size:] {
		l.in, l.rows = in, min(most, len(in)/p.input.size)
		if len(l.memory) < l.rows*p.width {
			l.memory = compute.Allocate(l.rows * p.width)
		}
		for i := range p.steps {
			if s := &p.steps[i]; share && s.Shares && l.rows*s.Work >= worthSharing {
				r.step = s
				r.team.Run()
			} else {
				p.run(s, &l.block, &l.frame, 0, 1)
			}
		}
		copy(out, p.numbers(p.output, &l.block))
	}
	l.in = nil
}

func (m *Model) useBuiltIn(s *selection, from *source) error {
	p, err := compile(s, from, allowance)
	if err == nil {
		m.shapes, m.engine, m.start = p.shapes, kernel.Sets[0].Name, p.newRunner
	}
	return err
}
