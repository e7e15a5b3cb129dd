package predive

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"reefnode/internal/need"
	"reefnode/sim"
	"reefnode/sim/demo"
	"reefnode/site"
	"reefnode/site/geo"
)

var reef sim.Scene

func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "reef"))
	defer os.RemoveAll(dir)
	reef = must(demo.Generate(context.Background(), dir, 4, 24))
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func options(t *testing.T, name string) (Options, *site.Site) {
	o := Defaults()
	o.Site, o.Start, o.Out, o.Mission.Distance = reef.Site, reef.Start, filepath.Join(t.TempDir(), name), 900
	s, _, err := site.Open(o.Site)
	return o, must(s, err)
}

// The mission is read back from its file, and walked in small steps.
func TestStraightLinesClearTheSeabed(t *testing.T) {
	for i, name := range []string{"default", "default", "lawnmower", "lawnmower", "random-edge", "random-edge"} {
		o, s := options(t, "dive.plan")
		o.Mission.Planner, o.Mission.Samples, o.Mission.Altitude = name, 7*(i%2), 1
		summary := must(Run(t.Context(), o))
		var file struct {
			Mission struct {
				Items []struct {
					Command, Frame int
					Params         [7]float64
				}
			}
		}
		must(0, json.Unmarshal(must(os.ReadFile(o.Out)), &file))
		from, above, length, holds := s.Grid.Project(o.Start), 0.0, 0.0, 0
		for _, item := range file.Mission.Items {
			to, depth := s.Grid.Project(geo.LatLon{Lat: item.Params[4], Lon: item.Params[5]}), -item.Params[6]
			if item.Command != 16 || item.Frame != 3 || depth <= 0 {
				t.Fatalf("%s: ArduSub would not fly %+v", name, item)
			}
			for part := 0.0; part <= 1; part += 1.0 / 256 {
				p := geo.XY{X: from.X + part*(to.X-from.X), Y: from.Y + part*(to.Y-from.Y)}
				if down, seabed := above+part*(depth-above), s.Chart.Shallowest(p, p, 1); s.Chart.Check(p) != nil || down > seabed-1+1e-6 {
					t.Fatalf("%s: it is %g m down in %g m of water", name, down, seabed)
				}
			}
			if item.Params[0] == float64(o.Hold) {
				holds++
			}
			from, above, length = to, depth, length+from.Distance(to)
		}
		if above > afloat || from.Distance(s.Grid.Project(o.Start)) > 0.1 || length > 900 || math.Abs(length-summary.Distance) > 1 || summary.Deepest < 1 {
			t.Errorf("%s: it ends %g m down after %g m: %+v", name, above, length, summary)
		}
		if holds != summary.Stations*(i%2) || summary.Stations < 3 || !(summary.SDAfter < summary.SDBefore) {
			t.Errorf("%s: %d holds: %+v", name, holds, summary)
		}
	}
}

func TestHoldsCountAgainstTheTime(t *testing.T) {
	o, _ := options(t, "dive.gpx")
	o.Mission.Time, o.Mission.Samples, o.Hold = 15*time.Minute, 5, 60
	if s := must(Run(t.Context(), o)); s.Seconds > 900 || s.Seconds < s.Distance+60*float64(s.Stations) {
		t.Errorf("%+v", s)
	}
}

func TestItNeedsNoLibraryOrClasses(t *testing.T) {
	for _, classes := range [][]string{{"coral", "sand", "rock"}, nil} {
		o, s := options(t, "dive.gpx")
		s.Spectral, s.Classes = nil, classes
		if _, summary, err := plan(t.Context(), s, nil, o); err != nil || summary.Distance < 600 || (summary.SDAfter > 0) != (classes != nil) {
			t.Errorf("with classes %v: %+v, %v", classes, summary, err)
		}
	}
}

func TestTheBudgetThatARefusalNamesWorks(t *testing.T) {
	o, _ := options(t, "dive.gpx")
	o.Mission.Distance = 1
	_, err := Run(t.Context(), o)
	named := regexp.MustCompile(`--distance (\d+) would do`).FindStringSubmatch(fmt.Sprint(err))
	if named == nil {
		t.Fatal(err)
	}
	o.Mission.Distance = must(strconv.ParseFloat(named[1], 64))
	if _, err := Run(t.Context(), o); err != nil {
		t.Error(err)
	}
}

func TestGDALReadsTheRoutes(t *testing.T) {
	ogrinfo := need.Program(t, "ogrinfo")
	for _, name := range []string{"dive.gpx", "dive.geojson"} {
		o, s := options(t, name)
		s.Name = `<a & "b">`
		r, summary, err := plan(t.Context(), s, nil, o)
		must(0, must(r, err).Save(o.Out))
		text := string(must(exec.Command(ogrinfo, "-al", o.Out).Output()))
		line := regexp.MustCompile(`LINESTRING.*`).FindString(text)
		if strings.Count(line, ",")+1 != summary.Waypoints || !strings.Contains(line, fmt.Sprintf("(%v %v", r.Waypoints[0].At.Lon, r.Waypoints[0].At.Lat)) ||
			!strings.Contains(text, fmt.Sprintf("= S%02d", summary.Stations)) || !strings.Contains(text, s.Name) {
			t.Errorf("%s reads as\n%s", name, text)
		}
	}
}
