package survey

import (
	"fmt"
	"path/filepath"
	"strings"
)

// Damage says what a salvaged survey has lost.
type Damage struct {
	Cause string `json:"cause"` // the first fault that was met
	Read  uint64 `json:"records_read"`
	// Lost are the records of the Gaps, which lie before the last that was read.
	Lost uint64 `json:"records_lost"`
	Gaps []Gap  `json:"gaps,omitempty"`
	// EndUnknown says that there may have been more after the last, which is at Until.
	EndUnknown bool    `json:"end_unknown"`
	Until      float64 `json:"until_s"`

	SettingsLost bool `json:"settings_lost,omitempty"`
	SiteLost     bool `json:"site_lost,omitempty"`
	SiteUnproven bool `json:"site_unproven,omitempty"` // see [File.UseSite]
	// FixesLost counts the gaps in which dead reckoning began again.
	FixesLost int `json:"fixes_lost,omitempty"`
	// UndosInDoubt may each have been meant for a label that is lost.
	UndosInDoubt int `json:"undos_in_doubt,omitempty"`
}

// Gap is a run of lost records, between the times of its neighbours.
type Gap struct {
	Records uint64  `json:"records"`
	From    float64 `json:"from_s"`
	To      float64 `json:"to_s"`
}

// String says it in sentences.
func (d *Damage) String() string {
	var text strings.Builder
	say := func(holds bool, format string, args ...any) {
		if holds {
			fmt.Fprintf(&text, format, args...)
		}
	}
	say(true, "%s. %d records were read", d.Cause, d.Read)
	say(d.Lost == 0 && !d.EndUnknown, ", which is all of them")
	say(d.Lost > 0, ", and %d lost: at ", d.Lost)
	const listed = 5
	for i, g := range d.Gaps[:min(listed, len(d.Gaps))] {
		say(i > 0, ", ")
		say(true, "%.1f-%.1f s", g.From, g.To)
	}
	say(len(d.Gaps) > listed, " and in %d more gaps", len(d.Gaps)-listed)
	say(true, ".")
	say(d.EndUnknown, " Whatever it held after %.1f s is lost.", d.Until)
	say(d.SettingsLost, " Its settings are lost: the defaults stand in, and it may be a simulation.")
	say(d.SiteLost, " Its own copy of the site is lost.")
	say(d.SiteUnproven, " The site that stands in could not be proved the same.")
	say(d.FixesLost > 0, " Fixes lost: %d; the samples that they would have moved stay where they were reckoned.", d.FixesLost)
	say(d.UndosInDoubt > 0, " Undos in doubt: %d; each withdrew a label from before a gap, and may have meant a lost one.", d.UndosInDoubt)
	return text.String()
}

// Loss says what a survey lacks, if anything. skipped are the totals of its [Skipped] records.
func (f *File) Loss(skipped map[string]int) string {
	var parts []string
	if f.Damage != nil {
		parts = append(parts, fmt.Sprintf("%s is damaged: %s", filepath.Base(f.path), f.Damage))
	}
	say := func(holds bool, format string, args ...any) {
		if holds {
			parts = append(parts, filepath.Base(f.path)+fmt.Sprintf(format, args...))
		}
	}
	say(skipped[NotRecorded] > 0, " has a gap: %d records were given up on while it could not be written.", skipped[NotRecorded])
	say(skipped[CutShort] > 0, " has a gap: the node was restarted while it could not be written.")
	say(f.unwritten != nil, " lacks its end: the node stopped while it could not be written.")
	return strings.Join(parts, " ")
}
