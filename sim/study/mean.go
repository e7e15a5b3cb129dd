package study

// Mean estimates the mean of one or more independent repeats.
func Mean(values []float64) Estimate { return estimate(values) }
