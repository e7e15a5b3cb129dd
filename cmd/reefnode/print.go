package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"reefnode/report"
)

func (o outcome) print(w io.Writer, asJSON bool) error {
	object, err := json.Marshal(o.value)
	if err != nil {
		return err
	}
	switch {
	case asJSON:
		o.text = string(object) + "\n"
	case o.text == "":
		if o.text, err = fieldByField(object); err != nil {
			return err
		}
	}
	_, err = io.WriteString(w, o.text)
	return err
}

// fieldByField lays out a JSON object as a line for each field, in order.
func fieldByField(object []byte) (string, error) {
	const longest = 200
	var text strings.Builder
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var field json.RawMessage
		key, _ := decoder.Token()
		if err = decoder.Decode(&field); len(field) > longest && field[0] == '[' {
			field = append(field[:longest:longest], " ... (--json gives all)"...)
		}
		fmt.Fprintf(&text, "%-16s %s\n", fmt.Sprint(key, ":"), bytes.Trim(field, `"`))
	}
	return text.String(), err
}

// mapOutcome describes an output folder.
func mapOutcome(s *report.Summary, dir string) outcome {
	if s == nil {
		return outcome{}
	}
	var text strings.Builder
	if s.Synthetic {
		text.WriteString("This site is synthetic: it was generated, and is not a real place.\n")
	}
	if s.Warning != "" {
		fmt.Fprintf(&text, "Warning: %s\n", s.Warning)
	}
	for _, note := range s.Notes {
		fmt.Fprintf(&text, "Note: %s\n", note)
	}
	fmt.Fprintf(&text, "%d samples", s.Samples)
	if s.Photos > 0 {
		fmt.Fprintf(&text, " (%d of them photos)", s.Photos)
	}
	if s.Duration > 0 {
		fmt.Fprintf(&text, " over %.0f m; end: %s", s.Distance, s.EndReason)
	}
	for _, line := range s.Lines() {
		fmt.Fprintf(&text, "\n  %s", line)
	}
	if len(s.Rejected) > 0 {
		fmt.Fprintf(&text, "\nRejected: %s", report.Tally(s.Rejected))
	}
	if len(s.Alerts) > 0 {
		fmt.Fprintf(&text, "\nSafety events: %s", report.Tally(s.Alerts))
	}
	fmt.Fprintf(&text, "\nCover of %.1f ha, with 90%% intervals:\n%s", s.Hectares, totalsText(s.Totals))
	if s.BoundaryTotals != nil {
		fmt.Fprintf(&text, "Of the %.1f ha within the boundary:\n%s", s.BoundaryHectares, totalsText(s.BoundaryTotals))
	}
	if s.Score != nil {
		fmt.Fprintf(&text, "Cover RMSE against the truth: %.3f, from %.3f at the start\n", s.CoverRMSE, s.Curve[0].CoverRMSE)
	}
	if s.Score != nil && s.Photos > 0 {
		fmt.Fprintf(&text, "Macro F1 of the classes against the truth: %.3f\n", s.MacroF1)
	}
	if s.Accuracy != nil {
		fmt.Fprintln(&text, s.Accuracy)
	}
	page := filepath.Join(dir, report.PageFile)
	if absolute, err := filepath.Abs(page); err == nil {
		page = absolute
	}
	fmt.Fprintf(&text, "Report: %s\n", page)
	return outcome{s, text.String()}
}

func totalsText(totals []report.Total) (text string) {
	width := 12
	for _, t := range totals {
		width = max(width, utf8.RuneCountInString(t.Class))
	}
	for _, t := range totals {
		text += fmt.Sprintf("  %-*s %5.1f%%  (%.1f to %.1f)\n", width, t.Class, 100*t.Share, 100*t.Low, 100*t.High)
	}
	return text
}
