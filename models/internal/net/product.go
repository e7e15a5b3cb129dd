package net

import "reefnode/models/internal/kernel"

const (
	// A job's share of a result.
	jobRows, jobColumns = 22 * kernel.MaxRows, 128
	// So many rows of a strip of B stay in the first-level cache while A passes.
	blockDepth = 256
)

// products are sums of one shape. That of terms[i] goes to C[i·step].
type products struct {
	kernel.Sum
	terms [][]kernel.Term
	step  int
}

func (p *products) grid() (down, across int) {
	return (p.Rows + jobRows - 1) / jobRows, (p.Columns + jobColumns - 1) / jobColumns
}

func (p *products) jobs() int {
	down, across := p.grid()
	return len(p.terms) * down * across
}

func (p *products) do(job int) {
	down, across := p.grid()
	row, column, sum := job/across/len(p.terms)%down*jobRows, job%across*jobColumns, job/across%len(p.terms)
	terms, end := p.terms[sum], min(column+jobColumns, p.Columns)
	s := p.Sum
	s.Rows = min(jobRows, p.Rows-row)
	together := max(1, blockDepth/p.Depth)
	for first := 0; first == 0 || first < len(terms); first += together {
		s.Terms = terms[first:min(first+together, len(terms))]
		for d := 0; d < p.Depth; d += blockDepth {
			s.A, s.Depth = p.A[row*p.AStride+d*p.AStep:], min(blockDepth, p.Depth-d)
			for j := column; j < end; j += s.Columns {
				s.B, s.C, s.Columns = p.B[d*p.BStride+j:], p.C[sum*p.step+row*p.CStride+j:], min(kernel.Widest(), end-j)
				s.Run()
			}
			s.Add = true
		}
	}
}

// multiply does two independent lists of products at once; the second may be nil.
func (n *Net) multiply(p, q *products) {
	first, count := p.jobs(), 0
	if q != nil {
		count = q.jobs()
	}
	n.Each(first+count, func(job int) {
		if job < first {
			p.do(job)
		} else {
			q.do(job - first)
		}
	})
}

// columns rounds a number of channels up to whole vectors.
func columns(channels int) int { return (channels + 7) &^ 7 }
