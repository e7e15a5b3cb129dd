//go:build !(amd64 || arm64) || purego

package vec

const fast = false

// These are never called: they let the branches on fast compile.

func dotFast(_, _ []float32) float32                        { return 0 }
func axpyFast(_ float32, _, _ []float32)                    {}
func affineFast(_, _ []float32, _, _ float32)               {}
func mulAddFast(_, _, _ []float32)                          {}
func sqrtFast(_, _ []float32)                               {}
func expFast(_, _ []float32, _ *float32)                    {}
func packFast(*panelRow, int, *float32, int)                {}
func tileFast(int, *float32, int, *panelRow, *float32, int) {}
func rowFast(_, _ int, _, _ *float32, _ int, _ *float32)    {}

func bellFast(_ []float64, _ *float32, _, _ int, _ *float32, _ int, _ *float32) {}
