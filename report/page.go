package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"sync"
	"time"

	"reefnode/report/picture"
)

//go:embed *.html
var pageSources embed.FS

// page is parsed on first use, so that other commands start sooner.
var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"percent": func(v float64) string { return fmt.Sprintf("%.1f%%", 100*v) },
		"times":   func(a, b float64) float64 { return a * b },
		"minus":   func(a, b float64) float64 { return a - b },
		"ratio":   func(a, b float64) float64 { return a / b },
		"count":   count,
		"length":  length,
		"clock":   clock,
		"seconds": func(s float64) time.Duration { return time.Duration(s * float64(time.Second)) },
		"hex":     picture.Hex,
		"class":   picture.Class,
		"pair":    func(a, b any) [2]any { return [2]any{a, b} },
	}).ParseFS(pageSources, "*.html"))
})

// count puts commas between a whole number's thousands.
func count(n any) string {
	text := fmt.Sprint(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func length(metres float64) string {
	if metres >= 10_000 {
		return fmt.Sprintf("%.3g km", metres/1000)
	}
	if metres < 10 {
		return fmt.Sprintf("%.2g m", metres)
	}
	return count(int(metres+0.5)) + " m"
}

func clock(d time.Duration) string {
	s := int(d.Round(time.Second).Seconds())
	return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
}

// mostEvents is as many as the page lists; events.csv has them all.
const mostEvents = 200

func (r *Result) writePage(w io.Writer, figures []figure, spectra []spectrum) error {
	frame, err := r.frame()
	if err != nil {
		return err
	}
	events := r.Events
	if len(events) > mostEvents {
		events = slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return !e.Alert })
		events = events[:min(len(events), mostEvents)]
	}
	rejected := 0
	for _, n := range r.Summary.Rejected {
		rejected += n
	}
	return page().Execute(w, map[string]any{
		"Summary": r.Summary, "Site": r.Map.Site(), "Survey": r.Tracks != nil, "Flown": r.flown(),
		"Habitat": figures[0], "Figures": figures[1:], "Frame": frame, "Ramp": picture.RampStops,
		"Learning": r.learningCharts(), "Spectra": r.spectrumCharts(spectra),
		"Events": events, "MoreEvents": len(r.Events) - len(events), "Rejected": rejected, "Listed": r.Rejections != nil,
	})
}
