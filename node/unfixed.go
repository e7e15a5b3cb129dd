package node

import (
	"time"

	"reefnode/node/survey"
	"reefnode/site/geo"
)

// unfixedLimit bounds the samples held for a fix that may never come: over half
// an hour of them at 10 Hz.
const unfixedLimit = 20000

type timed struct {
	instant time.Duration
	*survey.Sample
}

// unfixed holds, in order, the samples from the first dead-reckoned one on, which
// the next fix will move. The live map and an export go by this one rule.
type unfixed []timed

// add takes the next sample, and returns those that will now stay where they are.
func (u *unfixed) add(s timed) (settled []timed) {
	if *u = append(*u, s); len(*u) == 1 && s.Reckoned == 0 || len(*u) >= unfixedLimit {
		settled, *u = *u, nil
	}
	return settled
}

// fix lets go of every sample, and returns copies of them in their right places.
func (u *unfixed) fix(g geo.Grid, f *survey.Fix) []timed {
	moved := *u
	for i, s := range moved {
		c := *s.Sample
		c.At, c.Reckoned = f.Correct(g, c.At, c.Reckoned)
		moved[i].Sample = &c
	}
	*u = nil
	return moved
}

// Samples calls visit on each of a survey's samples in order, with its instant,
// and in the place that the map has it.
func Samples(g geo.Grid, f *survey.File, visit func(time.Duration, *survey.Sample) error) error {
	var held unfixed
	each := func(samples []timed) error {
		for _, s := range samples {
			if err := visit(s.instant, s.Sample); err != nil {
				return err
			}
		}
		return nil
	}
	err := f.Replay(0, func(r survey.Record) error {
		switch b := r.Body.(type) {
		case *survey.Sample:
			return each(held.add(timed{r.Time - b.Lag, b}))
		case *survey.Fix:
			return each(held.fix(g, b))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return each(held)
}
