// Package planner chooses where to sample next, and a route there that keeps
// the chart's margin from land, shallows and the boundary.
//
// A [Planner] never offers a station unless the budget also covers the way from
// there to the recovery point. Its answer depends only on the request and the
// map, so a restarted node carries on where it was. Nothing here is trusted
// with the vehicle: the survey loop checks every leg again before sending it.
package planner
