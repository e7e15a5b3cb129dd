package predive

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"reefnode/estimator"
	"reefnode/node"
	"reefnode/node/loop"
	"reefnode/planner"
	"reefnode/report/route"
	"reefnode/sim"
)

// draft is a rehearsal with its waypoints.
type draft struct {
	*sim.Traverse
	after   *estimator.Map
	points  []route.Waypoint
	seconds float64
}

// fit returns a route within the budget, or nil if none goes anywhere. The
// planner counts only the time of its legs, so it is given less of the budget
// until the holds and climbs fit too.
func fit(ctx context.Context, known *estimator.Map, o Options) (*draft, error) {
	m, budget := o.Mission, loop.Budget(o.Mission).Seconds
	for {
		worker := node.NewWorkerOn(known.Copy(), m)
		t, err := sim.Rehearse(ctx, worker, o.Start)
		switch {
		case errors.Is(err, planner.ErrNoTime):
			return nil, nil // the time that it names leaves out holds and climbs
		case err != nil:
			return nil, err
		case strings.HasPrefix(m.Planner, "exec:") && !orderly(t.Why):
			return nil, fmt.Errorf("the planner stopped: %s", t.Why)
		case len(t.Track) < 2:
			return nil, nil
		}
		d := &draft{Traverse: t, after: worker.Map}
		if d.points, err = waypoints(known.Site().Chart, m, t, o.Hold); err != nil {
			return nil, err
		}
		if d.seconds = t.Spent.Seconds + overhead(d.points); d.seconds <= budget {
			return d, nil
		}
		if m.Time = time.Duration(float64(m.Time) * max(0.5, 0.99*budget/d.seconds)); m.Time < time.Second {
			return nil, nil
		}
	}
}

// orderly reports whether a rehearsal's end is that of a whole survey, and not
// a planner's failure.
func orderly(why string) bool {
	return why == loop.SamplesTaken || why == loop.DistanceSpent || why == loop.TimeSpent || why == planner.NothingLeft
}

// tooSmall words a budget that allows no route, with one that does.
func tooSmall(ctx context.Context, known *estimator.Map, o Options) error {
	m := &o.Mission
	if m.Samples == 1 {
		return errors.New("one sample is taken at the start, so there is no route: give --samples 2 or more")
	}
	for try := 0; try < 30 && (m.Distance > 0 || m.Time > 0); try++ {
		m.Distance, m.Time = math.Ceil(1.3*m.Distance), time.Duration(math.Ceil(1.3*m.Time.Seconds()))*time.Second
		d, err := fit(ctx, known, o)
		if err != nil {
			return err
		}
		if d == nil {
			continue
		}
		enough := ""
		if m.Distance > 0 {
			enough += fmt.Sprintf(" --distance %.0f", m.Distance)
		}
		if m.Time > 0 {
			enough += fmt.Sprintf(" --time %v", m.Time)
		}
		return fmt.Errorf("the budget is too small for any route;%s would do", enough)
	}
	return errors.New("no station can be reached from the start")
}
