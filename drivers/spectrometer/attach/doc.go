// Package attach joins the spectrometers' pure drivers to real ports and the
// real clock: for a survey, for a check on deck, and to record references.
package attach
