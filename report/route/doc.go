// Package route writes a route that was planned before a dive, for an autopilot
// (QGroundControl's .plan), for divers (GPX) or for a GIS (GeoJSON).
package route
