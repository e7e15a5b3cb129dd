package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"reefnode/node"
	"reefnode/node/survey"
)

// Parts says which surveys a map is made of.
type Parts struct {
	// Surveys are those whose own files were read, in the order of their tracks.
	Surveys []Survey `json:"surveys,omitempty"`
	// Summarised are those known only by what those files heard or began from.
	// Their samples are in the map, but in no table and no other count.
	Summarised []Summarised `json:"summarised,omitempty"`
	// Closest is the least distance between two vehicles of a simulated fleet.
	Closest *float64 `json:"closest_approach_m,omitempty"`
}

// Survey is one file's own work.
type Survey struct {
	File      string  `json:"file"`
	Origin    uint64  `json:"origin,string"`
	Samples   int     `json:"samples"`
	Distance  float64 `json:"distance_m"`
	Duration  float64 `json:"duration_s"`
	EndReason string  `json:"end_reason"`
	// Loss says what is missing from the file, if anything; Damage gives a damaged one's figures.
	Loss   string         `json:"loss,omitempty"`
	Damage *survey.Damage `json:"damage,omitempty"`
	// HeardOf is about how many samples another file had heard of, if that is well
	// over Samples. This is then an early copy, and its records hide the rest.
	HeardOf int `json:"heard_of,omitzero"`
	// CoverRMSE is that of the map on board, in a simulated fleet.
	CoverRMSE float64 `json:"cover_rmse,omitzero"`
}

// Summarised is a survey of which the map has cells' summaries.
type Summarised struct {
	Origin  uint64 `json:"origin,string"`
	Cells   int    `json:"cells"`
	Samples int    `json:"samples"` // the effective number; a link rounds it
}

func summarised(w *node.Worker) (all []Summarised) {
	for _, source := range w.Origins() {
		if !source.Raw && source.Cells > 0 {
			all = append(all, Summarised{source.Origin, source.Cells, int(math.Round(source.Samples))})
		}
	}
	return all
}

// findEarlyCopies compares each survey with what the others heard of it.
func (p *Parts) findEarlyCopies(heard []Summarised) {
	for i := range p.Surveys {
		s := &p.Surveys[i]
		for _, h := range heard {
			if h.Origin == s.Origin && 4*h.Samples > 5*s.Samples+8 {
				s.HeardOf = max(s.HeardOf, h.Samples)
			}
		}
	}
}

// AddUp sets the totals from the surveys.
func (s *Summary) AddUp() {
	s.Samples, s.Distance, s.Duration = 0, 0, 0
	var reasons []string
	for _, part := range s.Surveys {
		s.Samples, s.Distance, s.Duration = s.Samples+part.Samples, s.Distance+part.Distance, s.Duration+part.Duration
		if !slices.Contains(reasons, part.EndReason) {
			reasons = append(reasons, part.EndReason)
		}
	}
	s.EndReason = strings.Join(reasons, "; ")
}

// Lines describes the parts, or is empty for one survey alone.
func (p Parts) Lines() (lines []string) {
	for i, s := range p.Surveys {
		if line := fmt.Sprintf("%d, %s: %d samples over %.0f m; end: %s", i+1, s.File, s.Samples, s.Distance, s.EndReason); s.CoverRMSE > 0 {
			lines = append(lines, fmt.Sprintf("%s; RMSE on board %.3f", line, s.CoverRMSE))
		} else if len(p.Surveys) > 1 {
			lines = append(lines, line)
		}
		if s.HeardOf > 0 {
			lines = append(lines, fmt.Sprintf("Warning: %s is an early copy: others heard about %d of its samples. Give its last copy, or leave it out to use theirs.", s.File, s.HeardOf))
		}
	}
	var sum Summarised
	for _, s := range p.Summarised {
		sum.Cells, sum.Samples = sum.Cells+s.Cells, sum.Samples+s.Samples
	}
	if n := len(p.Summarised); n > 0 {
		lines = append(lines, fmt.Sprintf("from other surveys (%d), as summaries: about %d more samples in %d cells", n, sum.Samples, sum.Cells))
	}
	if p.Closest != nil {
		lines = append(lines, fmt.Sprintf("closest approach, away from the start and recovery: %.0f m", *p.Closest))
	}
	return lines
}
