// Package geo places things on the Earth: positions, map projections, the
// metric grid of a site and areas drawn on a map.
//
// A LatLon is always WGS 84. Datums that lie within about 2 m of it (GDA94,
// GDA2020, NAD83, ETRS89) are taken to be WGS 84, with no shift. UTM agrees with
// PROJ to a millimetre within 20 degrees of a zone's meridian, so a site may
// cross a zone edge, the equator or the antimeridian.
package geo
