package onnx

import (
	"cmp"
	"slices"

	"reefnode/models/internal/compute"
)

// program is a list of steps with its memory laid out. A block of n rows of a
// buffer lies at n·offset in a session's memory.
type program struct {
	shapes
	steps         []step
	input, output *buffer // the input is in the caller's memory
	width         int     // of a session's memory, per row
	scratch       int     // that a thread needs
	work          int     // for a row
}

// link packs the layers' weights, and places the buffers.
func (c *compiler) link(in, out *buffer, shapes shapes) *program {
	p := &program{shapes: shapes, input: in, output: out}
	for _, s := range c.steps {
		if l := s.layer; l == nil {
			p.steps = append(p.steps, s)
		} else {
			within(func() { p.steps = append(p.steps, l.link(s)...) }, "%s node %q", l.node.op, l.node.outputs[0])
			s.dst.sum = nil // and with it the file's bytes
		}
	}
	for _, s := range p.steps {
		p.scratch, p.work = max(p.scratch, s.Scratch), p.work+s.Work
		require(p.work <= maxWork, "a row would take more than %d multiplications", maxWork)
	}
	p.place()
	c.spend(p.width + p.scratch)
	return p
}

// place gives each buffer, the largest first, the lowest place that is free for
// as long as it is needed. So a deep network takes no more than a shallow one.
func (p *program) place() {
	type life struct {
		*buffer
		first, last int
	}
	var lives []*life
	of := map[*buffer]*life{}
	for i, s := range p.steps {
		if of[s.dst] == nil {
			of[s.dst] = &life{buffer: s.dst, first: i}
			lives = append(lives, of[s.dst])
		}
		for _, b := range append(s.in[:], s.dst, p.output) {
			if l := of[b]; l != nil {
				l.last = i
			}
		}
	}
	slices.SortStableFunc(lives, func(a, b *life) int { return cmp.Compare(b.size, a.size) })
	end := func(l *life) int { return l.offset + compute.WholeLines(l.size) }
	var placed []*life // by offset
	for _, l := range lives {
		for _, other := range placed {
			if other.first <= l.last && l.first <= other.last && other.offset < end(l) {
				l.offset = max(l.offset, end(other))
			}
		}
		at, _ := slices.BinarySearchFunc(placed, l.offset, func(l *life, offset int) int { return cmp.Compare(l.offset, offset) })
		placed, p.width = slices.Insert(placed, at, l), max(p.width, end(l))
	}
}

// block is some rows on their way through a program.
type block struct {
	rows       int
	in, memory []float32
}

func (p *program) numbers(b *buffer, of *block) []float32 {
	switch {
	case b == nil:
		return nil
	case b.constant:
		return b.reals
	case b == p.input:
		return of.in[:of.rows*b.size]
	}
	return of.memory[of.rows*b.offset:][:of.rows*b.size]
}

// run does a part of a step.
func (p *program) run(s *step, b *block, f *compute.Frame, part, parts int) {
	f.Rows, f.Part, f.Parts, f.Dst = b.rows, part, parts, p.numbers(s.dst, b)
	for i, in := range s.in {
		f.In[i] = p.numbers(in, b)
	}
	s.Run(f)
}
