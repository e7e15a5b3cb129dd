// Package planner chooses where to sample next, and a route there that keeps
// the chart's margin from land, shallows and the boundary.
//
// A [Planner] never offers a station unless the budget also covers the way from
// there to the recovery point. It needs nothing but the request and the map, so
// a restarted node carries on where it was. Nothing here is trusted with the
// vehicle: the survey loop checks every leg again before sending it.
//
// Each way of choosing stations is a strategy, listed in strategies.go. The
// default one keeps a tour (default.go), which it searches (review.go, tour.go,
// versions.go) over a roadmap of blocks and then a view of single cells, scoring
// its legs by a forecast of the map's variance. In a fleet it also allows for the
// other members (peers.go, company.go, apart.go).
package planner
