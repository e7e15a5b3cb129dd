// Package track places samples by time along the path of a vehicle, a boat or a
// towed GPS.
//
// A sample is placed only between two fixes that are close in time. A time with
// no zone is never put in one unasked, unless it can only be UTC, and samples
// that would fit the track better on another clock are refused.
package track
