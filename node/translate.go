package node

import (
	"math"

	"reefnode/drivers/autopilot"
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/site/geo"
)

var (
	kinds = map[autopilot.Kind]loop.Kind{autopilot.Sub: loop.Sub, autopilot.Boat: loop.Boat}
	modes = map[autopilot.Mode]loop.Mode{
		autopilot.Guided: loop.Guided, autopilot.AltHold: loop.Hold, autopilot.Hold: loop.Hold, autopilot.Surface: loop.Surface,
	}
	severities = [...]autopilot.Severity{loop.Notice: autopilot.Notice, loop.Warning: autopilot.Warning, loop.Critical: autopilot.Critical}
)

// modeOf undoes modes, for one kind of vehicle.
func modeOf(k autopilot.Kind, m loop.Mode) autopilot.Mode {
	for theirs, ours := range modes {
		if _, has := k.Number(theirs); has && ours == m {
			return theirs
		}
	}
	return autopilot.Unknown
}

// eventOf returns what a report means to the loop, or nil. The loop sees a reboot
// for itself, in the positions' clock, as it must see one across a restart too.
func eventOf(report autopilot.Report) loop.Event {
	switch r := report.(type) {
	case autopilot.Heartbeat:
		return loop.Heartbeat{Kind: kinds[r.Kind], Armed: r.Armed, Mode: modes[r.Mode], Failsafe: r.Failsafe}
	case autopilot.Position:
		return loop.Position{
			At: r.At, Depth: r.Depth, Velocity: geo.XY{X: r.Velocity.East, Y: r.Velocity.North},
			Valid: r.Valid, DeadReckoned: r.DeadReckoned, Coasting: r.Coasting, Boot: r.Boot,
		}
	case autopilot.GroundStation:
		return loop.Pilot{}
	case autopilot.Attitude:
		return loop.Attitude{Roll: r.Roll, Pitch: r.Pitch, Yaw: r.Yaw, Boot: r.Boot}
	case autopilot.GPS:
		return loop.GPS(r)
	case autopilot.Battery:
		return loop.Battery{Percent: math.Round(100 * r.Remaining), Volts: r.Volts, Low: r.Low}
	case autopilot.Range:
		return loop.Range{Metres: r.Metres, Valid: r.Valid, Boot: r.Boot}
	case autopilot.Leak:
		return loop.Leak{}
	case autopilot.GotoResult:
		return loop.Answer(r)
	}
	return nil
}

func orderOf(o autopilot.Order) loop.Order {
	if o.Start {
		return loop.Order{Verb: survey.Start, From: "MAVLink"}
	}
	return loop.Order{Verb: survey.Return, From: "MAVLink"}
}
