// Package reef generates synthetic reefs: an island, its reef rim and lagoon,
// the cover on the seabed, that cover's spectra, and what a satellite would
// see of it through the water.
//
// The optics have the right form and plausible constants. They are not
// measurements, and no figure from a generated reef says how a real one will
// map. One seed always gives the same reef.
package reef
