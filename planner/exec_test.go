package planner

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"reefnode/internal/need"
	"reefnode/site"
)

const greeting = `read site; echo '{"ready": true}'; `

// scripted returns the options for a survey from cell 0 that a shell script plans.
func scripted(t *testing.T, s *site.Site, script string) Options {
	path := filepath.Join(t.TempDir(), "my planner.sh")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	o := fromCell(s, "exec:'"+need.Program(t, "sh")+"' '"+path+"'", 0)
	o.Recovery, o.Budget = &o.Start, metres(600)
	return o
}

func TestAFaultyProgramEndsTheSurveyAtTheRecoveryPoint(t *testing.T) {
	s := maze(nil, 10, 0)
	dry(s.Chart, 44, 8, 18, 19)
	for script, want := range map[string]string{
		`exit 3`:                       "ended (exit status 3)",
		`kill -9 $$`:                   "ended (signal: killed)",
		`exec sleep 60`:                "no answer within",
		`printf '{"cell": 7'; read x`:  "no answer within",
		`exec cat /dev/zero`:           "a line of over 1 MB",
		`exec yes '{"ask": "gain"}'`:   "no answer within",
		`echo Traceback`:               `printed "Traceback"`,
		`echo '{"ready": true}'`:       "when asked where to go",
		`echo '{"cell": 100}'`:         "cell 100, which is not mapped",
		`echo '{"cell": 44}'`:          "in shallows",
		`echo '{"cell": 9}'`:           "cut off",
		`echo '{"cell": 5}'`:           "already in",
		`echo '{"x": 1e300, "y": 0}'`:  "outside the site",
		`echo '{"lat": 91, "lon": 0}'`: "named no place",
		`echo '{"done": true}'`:        NothingLeft,
		`echo '{"cell": 99}'`:          "", // beyond the budget
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			o := scripted(t, s, greeting+`read plan; echo '{"cell": 5}'; read plan; `+script)
			p := mustNew(t, s, belief(scattered), o)
			defer p.Close()
			if plan, err := p.Next(Request{From: o.Start, Left: o.Budget}); err != nil || plan.Station != 5 {
				t.Fatalf("the first plan is %+v, %v", plan, err)
			}
			if strings.HasPrefix(want, "no answer") {
				p.strategy.(*external).limit = 50 * time.Millisecond
			}
			plan, err := p.Next(Request{From: s.Grid.Centre(5), Left: metres(450), Visited: []int{5}})
			if err != nil || !plan.Over || plan.Route[len(plan.Route)-1] != o.Start || !strings.Contains(plan.Why, want) || want == "" && plan.Why != "" {
				t.Errorf("the plan is %+v, %v; want %q", plan, err, want)
			}
		})
	}
}

func TestAProgramThatCannotStartIsRefused(t *testing.T) {
	s := maze(nil, 4, 0)
	for name, want := range map[string]string{
		"exec:./no-such-planner":                 "cannot be started",
		"exec:sort | uniq":                       "without a shell",
		"exec:'open":                             "unmatched quote",
		"exec":                                   "is empty",
		scripted(t, s, "exit 2").Name:            "ended (exit status 2)",
		scripted(t, s, `echo '{"cell":1}'`).Name: "did not begin",
	} {
		if _, err := New(s, nil, fromCell(s, name, 0)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", name, err, want)
		}
	}
}

func TestWhatAProgramIsTold(t *testing.T) {
	s, heard := maze(nil, 3, 0), filepath.Join(t.TempDir(), "heard")
	s.Classes, s.Mapped[8] = []string{"coral", "sand"}, false
	dry(s.Chart, 2)
	o := scripted(t, s, `for reply in '"ready":true' '"ask":"cover","cells":[1]' '"ask":"sd","cells":[1,2]' '"ask":"entropy","cells":[4]' '"x":500041,"y":7999948'
		do read -r line; echo "$line" >> '`+heard+`'; echo "{$reply}"; done`)
	o.Step = 45
	p := mustNew(t, s, belief(scattered), o)
	defer p.Close()
	plan, err := p.Next(Request{From: o.Start, Heading: Heading(s.Grid.Centre(1), o.Start), Left: metres(305)})
	if err != nil || !reflect.DeepEqual(plan.Route, append(plan.Route[:0:0], s.Chart.Grid.Centre(5*9+4))) {
		t.Errorf("the plan is %+v, %v", plan, err)
	}
	entropy, _ := json.Marshal(math.Log1p(10) / 2)
	want := `{"type":"site","protocol":1,"grid":{"epsg":32755,"west":500000,"north":8000000,"cell":30,"width":3,"height":3},"classes":["coral","sand"],` +
		`"mapped":[0,1,2,3,4,5,6,7],"stations":[0,1,3,4,5,6,7],"recovery":{"x":500015,"y":7999985},"step_m":45,"samples":0,"seed":1}
{"type":"plan","x":500015,"y":7999985,"cell":0,"heading_deg":270,"left_m":300,"left_s":null,"visited":[],"nearby":[1,3,4]}
{"type":"answer","values":[[0.5,0.5]]}
{"type":"answer","values":[[0.1,0.1],[0.1,0.1]]}
{"type":"answer","values":[` + string(entropy) + "]}\n"
	if got, _ := os.ReadFile(heard); string(got) != want {
		t.Errorf("it heard\n%swant\n%s", got, want)
	}
}

// Where cover is even, the example is information gain.
func TestTheExamplePlanner(t *testing.T) {
	s := maze(nil, 8, 0)
	s.Classes = []string{"coral", "sand"}
	o := fromCell(s, "info-gain", 0)
	o.Stops = 6
	_, want := follow(t, mustNew(t, s, belief(scattered), o))
	o.Name = "exec:'" + need.Program(t, "python3") + "' ../examples/planner.py"
	p := mustNew(t, s, belief(scattered), o)
	defer p.Close()
	if _, got := follow(t, p); !slices.Equal(got, want) {
		t.Errorf("it visits %v, want %v", got, want)
	}
}

func FuzzReply(f *testing.F) {
	for _, line := range []string{`{"cell":3}`, `{"x":1,"y":2}`, `{"lat":-14,"lon":145}`, `{"ask":"gain","cells":[1,2]}`, `{"done":true,"cell":1}`, `{"ready":true}`, `null`} {
		f.Add([]byte(line))
	}
	s := maze(nil, 4, 0)
	s.Mapped[2] = false
	f.Fuzz(func(t *testing.T, line []byte) {
		r, err := parseReply(line, s)
		if err != nil {
			if text := err.Error(); len(text) > 1000 || strings.ContainsAny(text, "\n\x1b") {
				t.Errorf("the error is %q", text)
			}
			return
		}
		kinds := slices.DeleteFunc([]bool{r.ready, r.done, r.goal != nil, slices.Contains(questions, r.question)}, func(set bool) bool { return !set })
		if len(kinds) != 1 || slices.ContainsFunc(r.cells, func(cell int) bool { return !s.Mapped[cell] }) {
			t.Errorf("%q is read as %+v", line, r)
		}
	})
}
