package survey

import (
	"encoding/json"
	"math"
	"testing"
	"time"
)

func TestFormat1PhasesAreRead(t *testing.T) {
	for text, want := range map[string]PhaseChange{
		`{"phase":"steering"}`:               {Phase: Steering},
		`{"phase":"returning","reason":"x"}`: {Phase: Recovering, Stage: Returning, Reason: "x"},
		`{"phase":"surfacing"}`:              {Phase: Recovering, Stage: Surfacing},
		`{"phase":"surfacing","blind":true}`: {Phase: Recovering, Stage: Ascending},
	} {
		var got PhaseChange
		if check(t, json.Unmarshal([]byte(text), &got)); got != want {
			t.Errorf("%s is read as %#v", text, got)
		}
	}
}

func TestTide(t *testing.T) {
	tide, err := ParseTide("1h=1, 2h=-1,4h = 3")
	check(t, err)
	for after, want := range map[time.Duration]float64{0: 1, 90 * time.Minute: 0, 3 * time.Hour: 1, 9 * time.Hour: 3} {
		if got := tide.At(after); got != want {
			t.Errorf("at %v it is %g m, want %g", after, got, want)
		}
	}
	if got := tide.Lowest(0, 3*time.Hour); got != -1 {
		t.Errorf("its lowest is %g m", got)
	}
	for _, bad := range []string{"", "high", "1,2", "1,5", "1h=1,1h=2", "-1h=0", "NaN", "300", "12:30=1"} {
		if _, err := ParseTide(bad); err == nil {
			t.Errorf("%q is taken", bad)
		}
	}
}

func FuzzParseTide(f *testing.F) {
	f.Add("1.2", int64(0))
	f.Add("0s=1,2h=-0.5", int64(time.Hour))
	f.Fuzz(func(t *testing.T, text string, after int64) {
		tide, err := ParseTide(text)
		if h := tide.At(time.Duration(after)); err == nil && !(h >= tide.Lowest(0, math.MaxInt64)-1e-9 && h <= 20+1e-9) {
			t.Errorf("%v gives %g m", tide, h)
		}
	})
}
