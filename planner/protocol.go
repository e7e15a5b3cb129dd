package planner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"reefnode/site"
	"reefnode/site/geo"
)

// The messages of an exec planner, as docs/baselines.md describes them.

// mostAsked bounds the cells in one question.
const mostAsked = 10000

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

type siteMessage struct {
	Type     string   `json:"type"`
	Protocol int      `json:"protocol"`
	Grid     geo.Grid `json:"grid"`
	Classes  []string `json:"classes"`
	Mapped   []int    `json:"mapped"`
	Stations []int    `json:"stations"`
	Recovery *point   `json:"recovery"`
	Step     float64  `json:"step_m"`
	Samples  int      `json:"samples"`
	Seed     uint64   `json:"seed"`
}

type planMessage struct {
	Type string `json:"type"`
	point
	Cell    int      `json:"cell"`
	Heading *float64 `json:"heading_deg"`
	Metres  *float64 `json:"left_m"`
	Seconds *float64 `json:"left_s"`
	Visited []int    `json:"visited"`
	Nearby  []int    `json:"nearby"`
}

type answerMessage struct {
	Type   string `json:"type"`
	Values any    `json:"values"`
}

// finite is v, or JSON's null.
func finite(v float64) *float64 {
	if math.IsInf(v, 0) {
		return nil
	}
	return &v
}

// reply is a line from the program. Exactly one field is set, or a question
// and its cells.
type reply struct {
	ready, done bool
	goal        *geo.XY
	question    string
	cells       []int
}

var questions = []string{"cover", "sd", "entropy", "gain"}

// parseReply checks a line against the site. Its error follows the program's name.
func parseReply(line []byte, s *site.Site) (reply, error) {
	var m struct {
		Ready, Done    bool
		Cell           *int
		X, Y, Lat, Lon *float64
		Ask            string
		Cells          []int
	}
	kinds := 0
	if json.Unmarshal(line, &m) == nil {
		for _, has := range []bool{m.Ready, m.Done, m.Cell != nil, m.X != nil || m.Y != nil, m.Lat != nil || m.Lon != nil, m.Ask != ""} {
			if has {
				kinds++
			}
		}
	}
	if kinds != 1 || (m.X == nil) != (m.Y == nil) || (m.Lat == nil) != (m.Lon == nil) {
		return reply{}, fmt.Errorf("printed %.60q, which is not a reply", bytes.TrimSpace(line))
	}
	r := reply{ready: m.Ready, done: m.Done, question: m.Ask}
	switch {
	case m.Cell != nil:
		r.goal = new(s.Grid.Centre(*m.Cell))
		return r, checkCells(s, "named", *m.Cell)
	case m.X != nil:
		r.goal = &geo.XY{X: *m.X, Y: *m.Y}
	case m.Lat != nil:
		at := geo.LatLon{Lat: *m.Lat, Lon: *m.Lon}
		if err := at.Check(); err != nil {
			return r, fmt.Errorf("named no place: %w", err)
		}
		r.goal = new(s.Grid.Project(at))
	case m.Ask == "":
	case !slices.Contains(questions, m.Ask):
		return r, fmt.Errorf("asked for %.20q, which is not one of %v", m.Ask, questions)
	case len(m.Cells) > mostAsked:
		return r, fmt.Errorf("asked about %d cells at once, over the limit of %d", len(m.Cells), mostAsked)
	default:
		r.cells = m.Cells
	}
	return r, checkCells(s, "asked about", r.cells...)
}

func checkCells(s *site.Site, verb string, cells ...int) error {
	for _, cell := range cells {
		if cell < 0 || cell >= len(s.Mapped) || !s.Mapped[cell] {
			return fmt.Errorf("%s cell %d, which is not mapped", verb, cell)
		}
	}
	return nil
}
