package report

import (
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

// flown lists each survey's settings by their names in its file, but for those left at zero.
func (r *Result) flown() (all []flown) {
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
			if slices.Contains([]string{"", "0", "false", "null", `{"lat":0,"lon":0}`}, value) {
				continue
			}
			if name, timed := strings.CutSuffix(key, "_ns"); timed {
				d, _ := time.ParseDuration(value + "ns")
				key, value = name, d.String()
			}
			f.Settings = append(f.Settings, [2]string{key, fmt.Sprintf("%.200s", value)})
		}
		all = append(all, f)
	}
	return all
}
