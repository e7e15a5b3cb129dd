package vec

import "math"

// Root is [math.Sqrt] of one float32.
func Root(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// IsNaN is [math.IsNaN] of one float32, with no conversion to slow a hot loop.
func IsNaN(v float32) bool { return v != v } //nolint:gocritic,staticcheck // only a NaN differs from itself
