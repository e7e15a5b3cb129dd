package predive

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"reefnode/internal/whole"
	"reefnode/node"
	"reefnode/node/survey"
	"reefnode/report/route"
	"reefnode/site"
	"reefnode/site/geo"
)

// Options configure [Run]. Begin with [Defaults].
type Options struct {
	Site, Out string
	Start     geo.LatLon
	Mission   survey.Mission
	From      []string // earlier surveys to start from
	Hold      int      // seconds at each stop, if the mission has Samples
	// MaxItems is how many mission items the autopilot holds. After a longer
	// upload fails, it would fly the part that fitted, with no way home.
	MaxItems int
}

// Defaults has no files, start or budget.
func Defaults() Options { return Options{Mission: survey.DefaultMission(), Hold: 10, MaxItems: 650} }

// Validate names the first setting that is out of range, by its flag.
func (o Options) Validate() error {
	_, err := route.FormatOf(o.Out)
	switch {
	case o.Mission.UntilSD != 0:
		return errors.New("--until-sd needs samples, and there are none before the dive")
	case o.Hold < 1 || o.Hold > 3600:
		return errors.New("--hold must be from 1 to 3600 seconds")
	case o.MaxItems < 1:
		return errors.New("--max-items must be at least 1")
	}
	if err = cmp.Or(o.Mission.Validate(), err); err == nil && !o.Mission.Budgeted() {
		return errors.New("give a budget: --distance, --time or --samples")
	}
	return err
}

// Summary describes a route.
type Summary struct {
	File      string     `json:"file"`
	Synthetic bool       `json:"synthetic"`
	Distance  float64    `json:"distance_m"`
	Seconds   float64    `json:"time_s"`
	Stations  int        `json:"stations"`
	Waypoints int        `json:"waypoints"`
	Deepest   float64    `json:"deepest_m"`
	End       geo.LatLon `json:"end"`
	Why       string     `json:"end_reason"`
	// The standard deviation of cover that the model expects, untuned unless the
	// route starts from a survey. They are zero on a site with no classes.
	SDBefore float64 `json:"cover_sd_before,omitzero"`
	SDAfter  float64 `json:"cover_sd_after,omitzero"`
}

// Run plans a survey and writes its route.
func Run(ctx context.Context, o Options) (*Summary, error) {
	if err := cmp.Or(o.Validate(), route.CheckOut(o.Out)); err != nil {
		return nil, err
	}
	s, siteFile, err := site.Open(o.Site)
	if err != nil {
		return nil, err
	}
	r, summary, err := plan(ctx, s, siteFile, o)
	if err != nil {
		return nil, err
	}
	if format, _ := route.FormatOf(o.Out); format == route.QGC && r.Items() > o.MaxItems {
		return nil, fmt.Errorf("the mission has %d items, over the autopilot's %d: plan about %.0f m of its %.0f m, or raise --max-items if yours holds more",
			r.Items(), o.MaxItems, 0.9*summary.Distance*float64(o.MaxItems)/float64(r.Items()), summary.Distance)
	}
	return summary, r.Save(o.Out)
}

func plan(ctx context.Context, s *site.Site, siteFile []byte, o Options) (*route.Route, *Summary, error) {
	classless := len(s.Classes) < 2
	if classless {
		if o.Mission.FocusClasses != nil {
			return nil, nil, whole.Blame(o.Site, errors.New("--focus-class needs a site prepared with --library or --classes"))
		}
		// Where to look does not depend on what the classes are.
		s.Classes = []string{"one", "another"}
	}
	worker, err := node.NewWorker(s, o.Mission)
	if err != nil {
		return nil, nil, whole.Blame(o.Site, err)
	}
	if _, _, err = worker.Inherit(o.From, node.Basis{Path: o.Site, SiteFile: siteFile, Model: o.Mission.Model}, false); err != nil {
		return nil, nil, err
	}
	known := worker.Map
	d, err := fit(ctx, known, o)
	if err == nil && d == nil {
		err = tooSmall(ctx, known, o)
	}
	if err != nil {
		return nil, nil, whole.Blame(o.Site, err)
	}
	summary := &Summary{
		File: o.Out, Synthetic: s.Synthetic, Distance: d.Spent.Metres, Seconds: d.seconds, Why: d.Why,
		Waypoints: len(d.points), End: d.points[len(d.points)-1].At,
	}
	for _, p := range d.points {
		if summary.Deepest = max(summary.Deepest, p.Depth); p.Station {
			summary.Stations++
		}
	}
	if !classless {
		summary.SDBefore, summary.SDAfter = known.Uncertainty(), d.after.Uncertainty()
	}
	return &route.Route{Name: s.Name, Speed: o.Mission.Speed, Waypoints: d.points}, summary, nil
}
