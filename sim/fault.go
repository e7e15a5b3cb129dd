package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"reefnode/sim/ardusub"
)

// These faults are not the vehicle's.
const deadSensor, deadCamera = Spectrometer, Camera

// Fault is a failure at a set time.
type Fault struct {
	Name    string        // one of FaultNames
	At, For time.Duration // since the launch; for ever if For is 0
}

// FaultNames lists what can fail.
func FaultNames() []string {
	return slices.Concat(ardusub.FailureNames[:], []string{deadSensor, deadCamera})
}

// ParseFault reads NAME@TIME or NAME@TIME+DURATION, such as silence@2m+20s.
func ParseFault(text string) (Fault, error) {
	name, when, _ := strings.Cut(text, "@")
	if !slices.Contains(FaultNames(), name) {
		return Fault{}, fmt.Errorf("choose from %s", strings.Join(FaultNames(), ", "))
	}
	f := Fault{Name: name}
	var ok bool
	if f.At, f.For, ok = parseSpan(when); !ok {
		return Fault{}, fmt.Errorf("give a time, as in %s@120s", name)
	}
	if failure, ok := f.failure(); f.For > 0 && ok && !failure.Lasts() {
		return Fault{}, fmt.Errorf("%s happens once, and has no duration", name)
	}
	return f, nil
}

// parseSpan reads TIME or TIME+DURATION.
func parseSpan(text string) (at, length time.Duration, ok bool) {
	from, lasts, ends := strings.Cut(text, "+")
	at, err := time.ParseDuration(from)
	if err == nil && ends {
		length, err = time.ParseDuration(lasts)
	}
	return at, length, err == nil && at >= 0 && (!ends || length > 0)
}

func (f Fault) failure() (ardusub.Failure, bool) {
	i := slices.Index(ardusub.FailureNames[:], f.Name)
	return ardusub.Failure(i), i >= 0
}

func (f Fault) covers(t time.Duration) bool { return t >= f.At && (f.For == 0 || t-f.At < f.For) }

// failing reports whether any fault of a name is in force at t.
func (c Conditions) failing(name string, t time.Duration) bool {
	return slices.ContainsFunc(c.Faults, func(f Fault) bool { return f.Name == name && f.covers(t) })
}

// inject starts and ends the vehicle's faults that fall in the step from t.
func (c Conditions) inject(v *ardusub.Vehicle, t time.Duration) {
	for _, f := range c.Faults {
		failure, ok := f.failure()
		switch was, is := f.covers(t-Step), f.covers(t); {
		case !ok || was == is:
		case is:
			v.Fail(failure)
		case !c.failing(f.Name, t):
			v.Mend(failure)
		}
	}
}
