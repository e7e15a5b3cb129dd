package onnx

// kernel computes whole rows of dst from those of x and perhaps y. It keeps no
// state, and dst overlaps neither.
type kernel func(dst, x, y []float32)

type step struct {
	run       kernel
	dst, x, y *buffer // y may be nil
}

// buffer is the place of a value in a session's memory, counted in elements per
// row: a block of n rows lies at [n·offset, n·(offset+width)).
type buffer struct{ offset, width int }

// program is a list of steps with its memory laid out.
type program struct {
	steps   []step
	in, out *buffer // in is the caller's memory, not the session's
	width   int     // of the session's memory
}

// newProgram places the buffers, reusing the place of one that has been read
// for the last time, so that a deep network needs no more than a shallow one.
func newProgram(steps []step, in, out *buffer) program {
	p := program{steps: steps, in: in, out: out}
	lastRead := map[*buffer]int{}
	for i, s := range steps {
		lastRead[s.x], lastRead[s.y] = i, i
	}
	lastRead[out] = len(steps)

	type place struct {
		buffer
		busyUntil int
	}
	var places []place
	for i, s := range steps {
		at := 0
		for at < len(places) && (places[at].busyUntil >= i || places[at].width < s.dst.width) {
			at++
		}
		if at == len(places) {
			places = append(places, place{buffer: buffer{p.width, s.dst.width}})
			p.width += s.dst.width
		}
		s.dst.offset, places[at].busyUntil = places[at].offset, lastRead[s.dst]
	}
	return p
}

// run works through one block of rows; memory holds width elements for each.
func (p *program) run(rows int, in, out, memory []float32) {
	at := func(b *buffer) []float32 {
		switch b {
		case nil:
			return nil
		case p.in:
			return in[:rows*b.width]
		}
		return memory[rows*b.offset:][:rows*b.width]
	}
	for _, s := range p.steps {
		s.run(at(s.dst), at(s.x), at(s.y))
	}
	copy(out, at(p.out))
}
