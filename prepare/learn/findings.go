package learn

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"

	"reefnode/internal/whole"
	"reefnode/sim/study"
	"reefnode/site/table"
)

// Findings are what a grid shows.
type Findings struct {
	*Scene
	Labels  int     `json:"labels"`
	Block   float64 `json:"block_m"`
	Runs    int     `json:"runs"`
	Resumed int     `json:"resumed_runs"`
	Claims  []Claim `json:"claims"`
	Summary string  `json:"-"` // in Markdown

	scores []Score
}

// Claim is one of the paper's, tested on one split.
type Claim struct {
	Claim string `json:"claim"`
	Split string `json:"split"`
	// The macro F1 of what the paper finds better, and of what it is compared with.
	Favoured study.Number `json:"favoured_f1"`
	Other    study.Number `json:"other_f1"`
	// Gain is their difference, paired by seed.
	Gain    study.Estimate `json:"gain"`
	Verdict string         `json:"verdict"`
}

// bySeed returns for each seed the mean F1 on a split, over some settings and
// some classifiers, or all of those if none is named.
func (f *Findings) bySeed(split string, settings []Setting, classifiers ...string) (means []float64) {
	values := map[uint64][]float64{}
	for _, s := range f.scores {
		if s.Split == split && slices.Contains(settings, s.Setting) && (classifiers == nil || slices.Contains(classifiers, s.Classifier)) {
			values[s.Seed] = append(values[s.Seed], s.Hard)
		}
	}
	for _, seed := range slices.Sorted(maps.Keys(values)) {
		means = append(means, floats.Sum(values[seed])/float64(len(values[seed])))
	}
	return means
}

// claim adds a comparison, if the grid ran both sides of it.
func (f *Findings) claim(text, split string, favoured, other []float64) {
	if favoured == nil || other == nil {
		return
	}
	gain := study.Mean(floats.SubTo(make([]float64, len(other)), favoured, other))
	verdict := "no clear difference"
	if gain.Low > 0 {
		verdict = "as in the paper"
	} else if gain.High < 0 {
		verdict = "against the paper"
	}
	f.Claims = append(f.Claims, Claim{text, split, study.Mean(favoured).Mean, study.Mean(other).Mean, gain, verdict})
}

// crossed returns the main comparison's settings for some learners and sets of layers.
func (p *plan) crossed(learners []string, sets ...string) (settings []Setting) {
	for _, learner := range learners {
		for _, layers := range sets {
			settings = append(settings, p.usual(learner, layers))
		}
	}
	return settings
}

func (f *Findings) judge(p *plan, split string) {
	of := func(learner string, sets ...string) []float64 {
		return f.bySeed(split, p.crossed([]string{learner}, sets...))
	}
	for _, learner := range p.Learners {
		if slices.Contains(p.Learners, plain(learner)) {
			f.claim(learner+" beats "+plain(learner), split, of(learner, p.sets...), of(plain(learner), p.sets...))
		}
	}
	for _, learner := range p.Learners {
		if singles := p.sets[:len(p.sets)-1]; len(singles) > 0 {
			best := slices.MaxFunc(singles, func(a, b string) int { return cmp.Compare(floats.Sum(of(learner, a)), floats.Sum(of(learner, b))) })
			f.claim(fmt.Sprintf("%s: fused beats the best layer (%s)", learner, best), split, of(learner, p.fused()), of(learner, best))
		}
	}
	all := p.crossed(p.Learners, p.sets...)
	for _, name := range []string{"gpr", "gpc", "bnn"} {
		f.claim(name+" beats svm", split, f.bySeed(split, all, name), f.bySeed(split, all, "svm"))
	}
}

func (f *Findings) write(p *plan) error {
	for _, split := range splits {
		f.judge(p, split)
	}
	f.Summary = f.summarise(p)
	rows := [][]string{{"learner", "layers", "r_loc_m", "offset_m", "seed", "classifier", "split", "f1", "soft_f1"}}
	for _, s := range f.scores {
		number := func(v float64) string { return study.Number(v).String() }
		rows = append(rows, []string{s.Learner, table.Text(s.Layers), number(s.Radius), number(s.Offset), fmt.Sprint(s.Seed), s.Classifier, s.Split, number(s.Hard), number(s.Soft)})
	}
	return errors.Join(
		whole.File(filepath.Join(p.Out, TableFile), func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) }),
		whole.File(filepath.Join(p.Out, SummaryFile), func(w io.Writer) error { _, err := io.WriteString(w, f.Summary); return err }))
}
