package planner

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"reefnode/internal/child"
	"reefnode/site/geo"
)

const (
	startLimit = time.Minute
	// replyLimit is under the reserve, so that waiting cannot cost the way home.
	replyLimit = 15 * time.Second
)

// external is a user's own planner, in a child process. It only names stations:
// the route and the budget are checked as for any other strategy.
type external struct {
	infoGain
	program *child.Program
	limit   time.Duration
	fault   error // once set, the program has been ended
}

func newExternal(p *Planner, start int) (strategy, error) {
	_, command, _ := strings.Cut(p.options.Name, ":")
	program, err := child.Start(command)
	if err == nil {
		e := &external{infoGain: greedy(p), program: program, limit: replyLimit}
		if err = e.greet(p, start); err == nil {
			return e, nil
		}
		program.Close()
	}
	return nil, fmt.Errorf("the planner's command %q %w", command, err)
}

// Close ends the program.
func (e *external) Close() error {
	e.program.Close()
	return nil
}

func (e *external) greet(p *Planner, start int) error {
	s, o := p.site, p.options
	stations := stationsOf(p.inReach(start, math.Inf(1), p.reach(o.Budget)))
	hello := siteMessage{"site", 1, s.Grid, s.Classes, s.MappedCells(), stations, (*point)(o.Recovery), o.Step, o.Stops, o.Seed}
	return e.program.Within(startLimit, func() error {
		r, err := e.send(p, hello)
		if err == nil && !r.ready {
			return errors.New(`did not begin with {"ready": true}`)
		}
		return err
	})
}

func (e *external) send(p *Planner, message any) (reply, error) {
	line, err := json.Marshal(message)
	if err != nil {
		return reply{}, fmt.Errorf("could not be answered: %w", err)
	}
	if line, err = e.program.Ask(line); err != nil {
		return reply{}, err
	}
	return parseReply(line, p.site)
}

func (e *external) next(s *search) (stop, error) {
	if e.fault != nil {
		return stop{}, e.fault
	}
	goal, err := e.consult(s)
	if err == nil && goal == nil {
		return stop{}, errExhausted
	}
	var c stop
	if err == nil {
		c, err = e.accept(s, *goal)
	}
	if err != nil {
		e.fault = fmt.Errorf("the planner's program %w", err)
		e.program.Close()
	}
	return c, e.fault
}

// consult answers the program's questions until it names a goal, or nil if it is done.
func (e *external) consult(s *search) (goal *geo.XY, err error) {
	// An empty list is the program's to deal with.
	nearby, _ := e.nearby(s)
	here, _ := s.site.Grid.Index(s.From)
	request := planMessage{"plan", point(s.From), here, nil, finite(s.Left.Metres), finite(s.Left.Seconds), append([]int{}, s.Visited...), stationsOf(nearby)}
	if s.Heading != (geo.XY{}) {
		request.Heading = new(math.Mod(math.Atan2(s.Heading.X, s.Heading.Y)*180/math.Pi+360, 360))
	}
	err = e.program.Within(e.limit, func() error {
		r, err := e.send(s.Planner, request)
		for err == nil && r.question != "" {
			r, err = e.send(s.Planner, answerMessage{"answer", e.answer(s, r.question, r.cells)})
		}
		if goal = r.goal; err == nil && r.ready {
			return errors.New("said that it was ready, when asked where to go")
		}
		return err
	})
	return goal, err
}

func (e *external) answer(s *search, question string, cells []int) any {
	switch {
	case len(cells) == 0:
		return []float64{}
	case question == "entropy":
		return entropies(s.foresee(cells, nil))
	case question == "gain":
		var gains []float64
		for some := range slices.Chunk(cells, candidateCount) {
			gains = append(gains, e.gains(s, some)...)
		}
		return gains
	}
	cover := s.belief.Cover(cells)
	values := cover.Mean
	if question == "sd" {
		for i, variance := range cover.Variance {
			values[i] = float32(math.Sqrt(float64(variance)))
		}
	}
	return slices.Collect(slices.Chunk(values, cover.Width))
}

func (e *external) accept(s *search, goal geo.XY) (stop, error) {
	station, inside := s.site.Grid.Index(goal)
	if !inside {
		return stop{}, fmt.Errorf("named x %.7g, y %.7g, which is outside the site", goal.X, goal.Y)
	}
	// Staying put would spend nothing, so the survey would never end.
	if here, _ := s.site.Grid.Index(s.From); station == here {
		return stop{}, fmt.Errorf("named cell %d, which the vehicle is already in", station)
	}
	c, err := e.stopAt(s, goal, goal == s.site.Grid.Centre(station))
	if err != nil {
		return c, fmt.Errorf("named cell %d at %v, which is %w", station, s.site.Grid.Unproject(goal), err)
	}
	return c, nil
}
