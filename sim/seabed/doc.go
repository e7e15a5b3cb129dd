// Package seabed draws synthetic photos of a seabed of given cover.
//
// Each class is a colour and a grain, laid in patches, under light that varies
// from frame to frame. They exercise the gates, the encoder and the fit, and are
// far easier to classify than a real reef: a model fitted to them is good for
// nothing else.
package seabed
