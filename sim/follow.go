package sim

import (
	"context"

	"reefnode/node"
	"reefnode/site/geo"
)

// Follow is [World.Traverse] with any sensor. Every spacing metres, sense adds
// what is at a place to the worker's map, and reports whether there was anything.
func Follow(ctx context.Context, worker *node.Worker, start geo.LatLon, spacing float64, sense func(geo.XY) bool) (*Traverse, error) {
	t := &Traverse{worker: worker, spacing: spacing, sample: func(p geo.XY) bool {
		sensed := sense(p)
		if worker.Map.RefitDue() {
			worker.Map.Refit()
		}
		return sensed
	}}
	return t, t.fly(ctx, start)
}
