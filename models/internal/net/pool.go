package net

import (
	"math"

	"reefnode/internal/vec"
	"reefnode/models/onnx"
)

// Pool takes the largest value under a window. Its input is never negative.
type Pool struct {
	net    *Net
	x, y   *Tensor
	window Window
	under  [][]int32 // where in x each pixel of y looks
	winner []int32   // for each value of y, the place in x that it came from
}

// Pool adds a max pooling of a rectified tensor.
func (n *Net) Pool(x *Tensor, w Window) (*Tensor, *Pool) {
	p := &Pool{net: n, x: x, y: n.tensor(w.Output(x.Side), x.Channels), window: w}
	return n.add(p, p.y), p
}

func (p *Pool) forward() {
	plane := p.x.plane()
	if p.under == nil {
		p.under, p.winner = make([][]int32, p.y.pixels()), make([]int32, p.y.size())
		p.window.links(p.x.Side, func(pixel, place, _ int) { p.under[place] = append(p.under[place], int32(pixel*plane)) })
	}
	p.net.Each(len(p.under), func(place int) {
		y, winner, under := p.y.Values[place*plane:][:plane], p.winner[place*plane:][:plane], p.under[place]
		for i := range y {
			// Such values order as their bits do, so one maximum with no branch
			// finds the value and, of equal ones, the first.
			var top uint64
			for _, at := range under {
				at += int32(i)
				top = max(top, uint64(math.Float32bits(p.x.Values[at])<<1)<<31|uint64(^uint32(at)))
			}
			y[i], winner[i] = math.Float32frombits(uint32(top>>32)), int32(^uint32(top))
		}
	})
}

// scatter adds each value of small to the place in large that won. Windows may
// overlap, so the jobs divide the batch, not the pixels.
func (p *Pool) scatter(large, small []float32, add bool) {
	const run = 1024
	plane := p.x.plane()
	p.net.Each((plane+run-1)/run, func(job int) {
		from, n := job*run, min(run, plane-job*run)
		for at := from; at < len(large) && !add; at += plane {
			clear(large[at:][:n])
		}
		for at := from; at < len(small); at += plane {
			values := small[at:][:n]
			for i, to := range p.winner[at:][:n] {
				large[to] += values[i]
			}
		}
	})
}

func (p *Pool) backward() { p.scatter(p.x.grad, p.y.grad, p.x.claim()) }

func (p *Pool) export(g *onnx.Graph) { p.y.name = g.Node("MaxPool", p.window.attributes(), p.x.name) }

// unpool puts each value back where the pooling's came from.
type unpool struct {
	pool *Pool
	x, y *Tensor
}

// Unpool adds the mirror of p. Nothing else may take x, and it cannot be exported.
func (n *Net) Unpool(x *Tensor, p *Pool) *Tensor {
	u := &unpool{p, x, n.tensor(p.x.Side, x.Channels)}
	return n.add(u, u.y)
}

func (u *unpool) forward() { u.pool.scatter(u.y.Values, u.x.Values, false) }

func (u *unpool) backward() {
	plane := u.x.plane()
	u.pool.net.Each(u.x.pixels(), func(place int) {
		grad := u.x.grad[place*plane:][:plane]
		for i, from := range u.pool.winner[place*plane:][:plane] {
			grad[i] = u.y.grad[from]
		}
	})
}

func (*unpool) export(*onnx.Graph) { panic("net: a decoder cannot be exported") }

type mean struct{ x, y *Tensor }

// Mean adds the mean over the pixels of x, which must feed nothing else.
func (n *Net) Mean(x *Tensor) *Tensor {
	m := mean{x, n.tensor(1, x.Channels)}
	return n.add(m, m.y)
}

func (m mean) forward() {
	clear(m.y.Values)
	for at := 0; at < m.x.size(); at += m.x.plane() {
		vec.Axpy(1/float32(m.x.pixels()), m.x.Values[at:][:m.x.plane()], m.y.Values)
	}
}

func (m mean) backward() {
	for at := 0; at < m.x.size(); at += m.x.plane() {
		vec.Affine(m.x.grad[at:][:m.x.plane()], m.y.grad, 1/float32(m.x.pixels()), 0)
	}
}

func (m mean) export(g *onnx.Graph) { m.y.name = g.Node("GlobalAveragePool", nil, m.x.name) }
