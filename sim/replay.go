package sim

import (
	"fmt"

	"reefnode/site"
)

// NewReplay loads a scene's truth over a site that is already open. The world
// has no vehicle: it serves [World.Traverse] and [World.Sense], from any number
// of goroutines.
func NewReplay(s *site.Site, scene Scene) (*World, error) {
	if s.Spectral == nil {
		return nil, fmt.Errorf("%s: it has no spectral library to simulate a spectrometer with: prepare it with --library", scene.Site)
	}
	truth, err := LoadTruth(s, scene.TruthCover, scene.TruthSpectra)
	return &World{Site: s, Truth: truth, scene: scene}, err
}
