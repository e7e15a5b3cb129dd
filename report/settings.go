package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// flown is how one survey was set up.
type flown struct {
	Number   int
	Started  string // by the vehicle's clock; empty in a simulation
	Settings [][2]string
}

// flown lists settings by their names in the survey file: those of the first survey
// that are not zero, and those of each other that differ from them.
func (r *Result) flown() (all []flown) {
	var first map[string]json.RawMessage
	for i, h := range r.Headers {
		f := flown{Number: i + 1}
		if !h.Started.IsZero() {
			f.Started = h.Started.UTC().Format("2006-01-02 15:04 UTC")
		}
		var settings map[string]json.RawMessage
		text, _ := json.Marshal(h.Mission) // it was read from JSON
		_ = json.Unmarshal(text, &settings)
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			value := strings.Trim(string(settings[key]), `"`)
			if first[key] == nil && slices.Contains([]string{"", "0", "false", "null", `{"lat":0,"lon":0}`}, value) || bytes.Equal(first[key], settings[key]) {
				continue
			}
			if name, timed := strings.CutSuffix(key, "_ns"); timed {
				d, _ := time.ParseDuration(value + "ns")
				key, value = name, d.String()
			}
			f.Settings = append(f.Settings, [2]string{key, fmt.Sprintf("%.200s", value)})
		}
		if all = append(all, f); i == 0 {
			first = settings
		}
	}
	return all
}
