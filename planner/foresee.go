package planner

import (
	"slices"

	"reefnode/estimator"
	"reefnode/internal/vec"
)

// mostPending bounds the samples to come that a plan allows for.
const mostPending = 32

// foresee is [Belief.Joint] as it will be once the vehicle is at From: a plan
// made on the way there allows for the samples that the map has yet to get.
func (s *search) foresee(candidates, targets []int) []estimator.Joint {
	pending := s.pending()
	n := len(pending)
	if n == 0 {
		return s.belief.Joint(candidates, targets)
	}
	joints := s.belief.Joint(slices.Concat(pending, candidates), slices.Concat(pending, targets))
	for i := range joints {
		j, width := &joints[i], n+len(targets)
		for p := range n {
			// cov(a, b) loses cov(a, p)·cov(p, b)/(var p + noise).
			sampled, total := j.Covariance[p*width:][:width], j.VarianceA[p]+j.Noise
			for a := p + 1; a < len(j.VarianceA); a++ {
				row := j.Covariance[a*width:][:width]
				j.VarianceA[a] = max(0, j.VarianceA[a]-row[p]*row[p]/total)
				vec.Axpy(-row[p]/total, sampled, row)
			}
			for b, cov := range sampled {
				j.VarianceB[b] = max(0, j.VarianceB[b]-cov*cov/total)
			}
		}
		kept := j.Covariance[:0]
		for a := range candidates {
			kept = append(kept, j.Covariance[(n+a)*width+n:][:len(targets)]...)
		}
		j.Covariance, j.VarianceA, j.VarianceB = kept, j.VarianceA[n:], j.VarianceB[n:]
	}
	return joints
}

// pending lists the mapped cells that will be sampled on the way to From.
func (s *search) pending() []int {
	if len(s.Ahead) == 0 {
		return nil
	}
	var cells []int
	for i := 1; i < len(s.Ahead) && s.options.Stops == 0; i++ {
		from, to := s.Ahead[i-1], s.Ahead[i]
		for d := 0.0; d < from.Distance(to); d += s.site.Grid.Cell / 2 {
			if cell, mapped := s.site.MappedCell(along(from, Heading(from, to), d)); mapped {
				cells = append(cells, cell)
			}
		}
	}
	cells = estimator.Thin(slices.Compact(cells), mostPending-1)
	if cell, mapped := s.site.MappedCell(s.From); mapped {
		cells = append(cells, cell)
	}
	return slices.Compact(cells)
}
