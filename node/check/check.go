package check

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"reefnode/drivers/spectrometer/attach"
	"reefnode/node"
	"reefnode/node/console"
	"reefnode/node/survey"
	"reefnode/site"
)

// Options are the node's own, as it will be run.
type Options struct {
	node.Options
	// Tethered says that a pilot stays in touch, so the autopilot's failsafes
	// should watch the ground station and not the node.
	Tethered bool
}

// Item is one thing checked. The detail of a failure ends with its remedy.
type Item struct {
	Name   string `json:"name"`
	Pass   bool   `json:"pass"`
	Detail string `json:"detail"`
}

// Report has every item, whatever became of the others.
type Report struct {
	Pass  bool   `json:"pass"`
	Items []Item `json:"items"`
}

// String gives a line for each item.
func (r *Report) String() string {
	var text strings.Builder
	for _, item := range r.Items {
		verdict := "FAIL"
		if item.Pass {
			verdict = "pass"
		}
		fmt.Fprintf(&text, "%s  %-12s  %s\n", verdict, item.Name, item.Detail)
	}
	return text.String()
}

// Err names the items that failed, if any did.
func (r *Report) Err() error {
	var failed []string
	for _, item := range r.Items {
		if !item.Pass {
			failed = append(failed, item.Name)
		}
	}
	if failed == nil {
		return nil
	}
	return errors.New("not ready to dive: " + strings.Join(failed, ", "))
}

// dive is what the items share.
type dive struct {
	Options
	site     *site.Site
	siteSize int
	worker   *node.Worker   // its map is ours to scribble on
	mission  survey.Mission // the survey's own, if it is being resumed
	prepared bool           // the worker has a planner
	heard    *heard
	report   Report
}

// item runs a check, unless one that it needs has failed.
func (d *dive) item(name string, check func() (string, error), needs ...string) {
	for _, other := range d.report.Items {
		for _, need := range needs {
			if other.Name == need && !other.Pass {
				check = func() (string, error) { return "", fmt.Errorf("not checked: put the %s right first", need) }
			}
		}
	}
	detail, err := check()
	if err != nil {
		detail = err.Error()
	}
	d.report.Items = append(d.report.Items, Item{name, err == nil, strings.Join(strings.Fields(detail), " ")})
}

// Run checks everything. Its only error is ctx's.
func Run(ctx context.Context, o Options) (*Report, error) {
	d := &dive{Options: o, mission: o.Mission}
	d.item("site", d.openSite)
	d.item("models", d.models, "site")
	d.item("mission", d.openMission, "site", "models")
	if d.worker != nil {
		defer d.worker.Close()
	}
	d.item("disk", d.disk)

	var listening sync.WaitGroup
	var linkErr error
	listening.Go(func() { d.heard, linkErr = listen(ctx, o.Autopilot, o.IDs) })
	d.item("spectrometer", func() (string, error) {
		if o.Spectrometer.URL == "" {
			if o.Camera.URL != "" {
				return "none is given", nil
			}
			return "none is given, so nothing will be sampled", nil
		}
		return attach.Probe(ctx, o.Spectrometer, d.site.Spectral)
	}, "site")
	d.item("camera", func() (string, error) { return d.camera(ctx) }, "site")
	if o.Link.URL != "" {
		d.item("link", func() (string, error) { return node.ProbeLink(o.Link) })
	}
	if c := o.Console; c != nil && c.Address+c.TokenFile != "" && c.Address != console.Off {
		d.item("console", c.Probe)
	}
	listening.Wait()
	d.item("autopilot", func() (string, error) {
		if linkErr != nil {
			return "", linkErr
		}
		return d.autopilot()
	})
	d.item("battery", d.battery, "autopilot")
	d.item("position", d.position, "site", "autopilot")
	d.item("failsafes", d.failsafes, "autopilot")
	d.item("dead node", d.deadNode, "autopilot")
	d.item("computer", func() (string, error) { return d.computer(ctx) }, "mission")
	d.report.Pass = d.report.Err() == nil
	return &d.report, ctx.Err()
}

// steers reports whether the node may be given the vehicle.
func (d *dive) steers() bool { return d.mission.Budgeted() && !d.Passive }
