package study

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"reefnode/estimator"
	"reefnode/internal/whole"
	"reefnode/node"
	"reefnode/sim"
	"reefnode/site"
)

const (
	// trainingCells is how many cells the paper's model is pre-trained on, or
	// half of those with a truth if that is fewer.
	trainingCells = 300
	// curveCells is how many cells the points of a curve before its last are
	// scored on. Each start has other cells, so a mean over starts sees many.
	curveCells = 256
)

// stage is a study that is ready to fly. Its runs share it, and only read it.
type stage struct {
	*Design
	world    *sim.World
	models   map[string]*model
	shuffled []int // places in the models' scorers
	example  int
}

// model is a map with no samples, and its scorer.
type model struct {
	blank  *estimator.Map
	scorer *sim.Scorer
}

func newStage(o Options) (*stage, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	o = o.settled()
	s, file, err := site.Open(o.Site)
	if err != nil {
		return nil, err
	}
	if o.Unconstrained {
		unconstrain(s)
	}
	st := &stage{models: map[string]*model{}, Design: &Design{
		Site: s.Name, Synthetic: s.Synthetic, Grid: s.Grid, SiteDigest: digest(file),
		Planners: o.Planners, Models: o.Models, Distances: o.Distances, Mission: o.Mission,
		Rate: o.Rate, Noise: o.Noise, Unconstrained: o.Unconstrained, Bound: !o.NoBound,
	}}
	st.Mission.Planner, st.Mission.Model, st.Mission.Distance = "", "", 0
	if st.world, err = sim.NewReplay(s, o.Scene); err != nil {
		return nil, err
	}
	if st.Starts, err = startsOf(st.world, o); err == nil {
		st.example, err = st.Design.example(), st.load(o.Withhold)
	}
	if err == nil {
		err = st.tryPlanners()
	}
	if err != nil {
		return nil, whole.Blame(o.Site, err)
	}
	return st, nil
}

// load sets the training cells apart from the scored ones, and builds the models.
func (st *stage) load(withhold bool) error {
	all := sim.NewScorer(st.world.Truth, math.MaxInt)
	if len(all.Cells) == 0 {
		return errors.New("none of its mapped cells has a true cover")
	}
	rng := rand.New(rand.NewPCG(st.Mission.Seed, 0x7374756479))
	places := rng.Perm(len(all.Cells))
	if withhold {
		st.Withheld = min(trainingCells, len(places)/2)
	}
	training, scored := all.Pick(places[:st.Withheld]), all.Pick(slices.Sorted(slices.Values(places[st.Withheld:])))
	st.Scored, st.shuffled, st.TruthDigest = len(scored.Cells), rng.Perm(len(scored.Cells)), st.digestTruth(all)
	for _, name := range st.Models {
		blank, err := estimator.New(st.world.Site, name)
		if err != nil {
			return err
		}
		if name == paperModel {
			blank.Pretrain(st.pretrain(blank.Fresh(), training.Cells, rng))
		}
		st.models[name] = &model{blank, scored.For(blank)}
	}
	return nil
}

// pretrain fits a map to what the spectrometer reads in each of the cells.
func (st *stage) pretrain(m *estimator.Map, cells []int, noise *rand.Rand) estimator.Tuning {
	for _, cell := range cells {
		at := st.Grid.Centre(cell)
		if spectrum := st.world.Sense(at, noise); spectrum != nil {
			_ = m.AddSpectrum(at, 0, spectrum) // what the gate refuses, a survey would not have either
		}
	}
	return m.Refit()
}

// digestTruth reads values, not files, so that a copy in another folder or
// format is the same truth.
func (st *stage) digestTruth(all *sim.Scorer) string {
	h := sha256.New()
	_ = binary.Write(h, binary.LittleEndian, all.Cover) // a hash takes every write
	for _, cell := range estimator.Thin(all.Cells, 20000) {
		_ = binary.Write(h, binary.LittleEndian, st.world.Truth.CellSpectrum(cell))
	}
	return digest(h.Sum(nil))
}

// tryPlanners refuses a planner that cannot begin, before anything is written.
func (st *stage) tryPlanners() error {
	for _, name := range st.Planners {
		w := st.worker(Setting{st.Models[0], st.budgets()[0], name}, 0)
		if err := errors.Join(w.Prepare(st.Starts[0]), w.Close()); err != nil {
			return fmt.Errorf("planner %s: %w", name, err)
		}
	}
	return nil
}

func (st *stage) worker(s Setting, start int) *node.Worker {
	return node.NewWorkerOn(st.models[s.Model].blank.Fresh(), missionOf(st.Mission, s, start))
}

// curveScorer returns the scorer for the curves from one start.
func (st *stage) curveScorer(m *model, start int) *sim.Scorer {
	places := make([]int, min(curveCells, st.Scored))
	for i := range places {
		places[i] = st.shuffled[(start*len(places)+i)%st.Scored]
	}
	slices.Sort(places)
	return m.scorer.Pick(places)
}
