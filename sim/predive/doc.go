// Package predive plans a whole survey before the dive, for a vehicle or a dive
// team with no computer aboard. It rehearses the node's planner on samples that
// are only imagined, and gives the route depths that are safe to fly blind.
package predive
