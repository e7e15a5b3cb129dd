package planner

import (
	"math"
	"slices"

	"reefnode/estimator"
	"reefnode/estimator/gp"
)

// The default planner trusts a sample less than the map does. A route that is
// the very best under the model leans on all that the model has wrong.
const (
	// wariness multiplies the noise of a sample.
	wariness = 3
	// In a sample's noise, this much is shared by all samples of the cell.
	sharedNoise = 0.15
	// hemmedIn is the noise added in a cell that is wholly closed, and pro rata:
	// the part that cannot be flown over is seldom like the rest.
	hemmedIn = 1.5
	// offCentre times its squared offset from the middle, in cells, adds to the
	// noise of a pass.
	offCentre = 25.0
	// stakeFloor is the weight of a cell that looks to be all of one class.
	stakeFloor = 0.1
	// targetLimit is how many cells stand for the whole map.
	targetLimit = 400
)

// forecast says what readings at a view's nodes would do for the map.
type forecast struct {
	designs []gp.Design // one for each process
	// worth is the precision of a reading at each node, for a noise of 1.
	worth []float32
	// The rest of the fleet, and the samples that it will add.
	company  *company
	expected []expected
}

// passNoise is the noise of the samples along a pass through a cell, beyond
// what all passes share. Its offset and length are in cells.
func passNoise(offset, length float64) float32 {
	return float32(0.15 + offCentre*offset*offset + 0.02/length)
}

// stopNoise is that of a single sample in the middle of a cell.
const stopNoise = 0.75

func (f *forecast) reset(s *search, v *view, targets []int, stakes []float32) {
	cells := stationsOf(v.stops)
	among, across := s.belief.Joint(cells, cells), s.belief.Joint(cells, targets)
	f.designs = slices.Grow(f.designs[:0], len(among))[:len(among)]
	f.worth = s.belief.Unlearnt(cells)
	f.allowForPeers(s, among, across, cells, targets)
	shared := make([]float32, len(cells))
	stale := s.stale()
	for i, cell := range cells {
		if s.options.Stops > 0 && stale[cell] && (len(s.Ahead) == 0 || i != int(v.node(s.site.Grid, s.From))) {
			f.worth[i] = 1e-3 // it has been tried, whether or not it gave a sample
		}
		f.worth[i] *= f.company.worth(s, v.places[i])
		shared[i] = (sharedNoise + hemmedIn*s.closedShare(cell)) / f.worth[i]
		if s.options.Stops == 0 {
			shared[i] /= float32(v.across(i))
		}
	}
	var noise float32
	for p, j := range across {
		for row := range slices.Chunk(j.Covariance, len(targets)) {
			for t, stake := range stakes {
				row[t] *= stake
			}
		}
		for i, share := range shared {
			among[p].Covariance[i*len(cells)+i] += share * wariness * j.Noise
		}
		f.designs[p].Reset(among[p].Covariance, j.Covariance, len(cells))
		noise += wariness * j.Noise / float32(len(across))
	}
	for i := range f.worth {
		f.worth[i] /= noise
	}
}

// allowForPeers lowers covariances to what the peers' samples will leave.
func (f *forecast) allowForPeers(s *search, among, across []estimator.Joint, cells, targets []int) {
	if len(f.expected) == 0 {
		return
	}
	theirs := cellsOf(f.expected)
	left, noise := s.belief.Unlearnt(theirs), make([]float32, len(theirs))
	for p, j := range s.belief.Joint(theirs, slices.Concat(theirs, cells, targets)) {
		for i, e := range f.expected {
			noise[i] = wariness * j.Noise / (e.precision*left[i] + 1e-6)
		}
		gp.Condition(among[p].Covariance, across[p].Covariance, len(cells), j.Covariance, noise)
	}
}

// fix returns the gain of some readings, and takes them as given.
func (f *forecast) fix(readings []gp.Reading) (gain float64) {
	for i := range f.designs {
		gain += f.designs[i].Fix(readings)
	}
	return gain
}

// closedShare returns the share of a station's chart cells that routes avoid.
func (s *search) closedShare(station int) float32 {
	width := s.site.Chart.Grid.Width
	k, closed := width/s.site.Grid.Width, 0
	for i := range k * k {
		if !s.router.open(s.corner(station) + i/k*width + i%k) {
			closed++
		}
	}
	return float32(closed) / float32(k*k)
}

// pickTargets spreads targets over all mapped cells, reachable or not, each
// standing for the same weight of them.
func pickTargets(p *Planner) []int {
	mapped, weights := p.site.MappedCells(), p.options.Focus.Cells
	weight := func(cell int) float64 {
		if weights == nil {
			return 1
		}
		return float64(weights[cell]) + 1e-9
	}
	total := 0.0
	for _, cell := range mapped {
		total += weight(cell)
	}
	// One falls in each equal share of the weight, at a place that never repeats.
	var targets []int
	count, sum := min(targetLimit, len(mapped)), 0.0
	for _, cell := range mapped {
		for sum += weight(cell); len(targets) < count; targets = append(targets, cell) {
			_, offset := math.Modf(float64(len(targets)) * math.Phi)
			if sum*float64(count) <= (float64(len(targets))+offset)*total {
				break
			}
		}
	}
	return targets
}

// stakes returns the root of each target's weight. Cover can be furthest out
// where it is mixed, and a class in focus raises the cells that it may fill.
func (s *search) stakes(targets []int) []float32 {
	shares := s.belief.Likely(targets)
	classes := len(shares) / len(targets)
	stakes := make([]float32, len(targets))
	var mean []float32
	if s.options.Focus.Classes != nil {
		mean = make([]float32, classes)
		for i, share := range shares {
			mean[i%classes] += share / float32(len(targets))
		}
	}
	for i := range targets {
		mixed, focus, all := float32(stakeFloor), float32(1e-9), float32(1e-9)
		for class, share := range shares[i*classes : (i+1)*classes] {
			mixed += share * (1 - share)
			if mean != nil {
				// A rare class counts where it is commoner than usual.
				claim := float32(math.Pow(float64(share/(mean[class]+1e-6)), 4))
				focus, all = focus+claim*s.options.Focus.Classes[class], all+claim
			}
		}
		stakes[i] = float32(math.Sqrt(float64(mixed * focus / all)))
	}
	return stakes
}
