package link

import (
	"reefnode/node/loop"
	"reefnode/node/survey"
	"reefnode/planner"
)

// phrases are sent by their place here, which is part of the protocol: add only to the end.
var phrases = []string{
	"",
	// Hazards.
	loop.Rebooted, loop.Silent, loop.PositionLost, loop.Leaking, loop.TooDeep, loop.BatteryEmpty, loop.Overdue, loop.NearBottom,
	loop.Outside, loop.BatteryLow, loop.Behind, loop.NoProgress, loop.TargetRefused, loop.NoFix, loop.PlannerSilent, loop.SensorDead,
	loop.CameraDead, loop.NotRising, loop.SensorQuiet, loop.CameraQuiet, loop.RangeDead, loop.BatteryDead,
	// What was done about them.
	loop.NoAction, "released", "returning", "holding", "surfacing", "ascending", "stopping", "climbing", "turning back",
	"planning anew", "marked, planning anew",
	// Reasons for a phase.
	"auto-start", "start order", "position regained", loop.DistanceSpent, loop.TimeSpent, loop.BatterySpent, loop.SamplesTaken,
	loop.NothingLeft, loop.NoSpectra, loop.NoPhotos, loop.Recalled, loop.OrderedUp, loop.NoSafeRoute, loop.TakenOver, loop.Failsafe,
	loop.ChangedUnseen, loop.Disarmed, loop.Stopped, loop.Passive, "target uncertainty reached",
	// Refusals.
	loop.IsPassive, loop.IsStopping, loop.IsRecovering, loop.IsFinished, loop.NoBudget, loop.NoDepth, loop.NoAutopilot,
	loop.WrongVehicle, loop.NotGuided, loop.NotPlaced, loop.NotInWater, loop.NotGauged, loop.NotSteering, loop.NotNavigable,
	loop.Overtaken, loop.NoPlanInTime, planner.Unreachable.String(), planner.Unaffordable.String(),
	// A diver's.
	loop.Late, loop.PositionStale, loop.SwimBegun, loop.Turned, loop.HeldTooLong,
	// The survey file's.
	loop.Unrecorded, loop.Forgot,
	// Reasons for a phase, after a restart.
	loop.OffItsLeg, loop.Unclaimed,
}

var (
	phases = []survey.Phase{survey.Standby, survey.Steering, survey.Recovering, survey.Released, survey.Finished}
	stages = []survey.Stage{"", survey.Returning, survey.Holding, survey.Surfacing, survey.Ascending, survey.Stopping}
	verbs  = []survey.Verb{survey.Start, survey.Hold, survey.Return, survey.Surface, survey.Look}
)
