package planner

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	mctsDepth   = 5
	mctsTrials  = 2000
	mctsExplore = 0.2 // UCB's constant, as a share of the range of gains seen
)

// mcts is Candela et al.'s Monte Carlo tree search. It grows a tree of moves on
// an 8-connected lattice, and takes the first move of the branch whose samples
// bring the most information. Where the lattice offers no move, it is greedy.
type mcts struct{ infoGain }

func newMCTS(p *Planner, _ int) (strategy, error) { return mcts{greedy(p)}, nil }

func (m mcts) next(s *search) (stop, error) {
	depth := mctsDepth
	if left := s.stopsLeft(); left > 0 {
		depth = min(depth, left)
	}
	l := m.lattice(s, depth)
	if len(l.moves[len(l.stops)]) == 0 {
		return m.infoGain.next(s)
	}
	cells := stationsOf(l.stops)
	b := newBrancher(s.foresee(cells, slices.Concat(m.targets, cells)), depth)
	t := treeSearch{lattice: l, depth: depth, reach: s.reach(s.Left), gain: b.gain, rng: m.random(s)}
	return l.stops[t.run(mctsTrials)[0]], nil
}

// treeSearch is UCT (Kocsis and Szepesvári, 2006), with random playouts.
type treeSearch struct {
	lattice
	depth int
	reach float64 // metres that a branch and the way home may take
	gain  func(branch []int) float64
	rng   *rand.Rand

	branch      []int
	spent       float64
	least, most float64 // of the gains seen
}

type twig struct {
	move
	children []twig // nil until it is expanded
	visits   float64
	total    float64
	solved   bool // every branch below has been tried
}

// run returns the best branch found.
func (t *treeSearch) run(trials int) (best []int) {
	root := twig{move: move{to: len(t.stops)}}
	t.least, t.most = math.Inf(1), math.Inf(-1)
	for trial := 0; trial < trials && !root.solved; trial++ {
		t.branch, t.spent = t.branch[:0], 0
		gain := t.descend(&root)
		if best == nil || gain > t.most {
			best, t.most = slices.Clone(t.branch), gain
		}
		t.least = min(t.least, gain)
	}
	return best
}

// descend plays one trial below a twig, and returns its gain.
func (t *treeSearch) descend(at *twig) (gain float64) {
	var room [8]move
	if at.visits == 0 && len(t.branch) > 0 {
		moves := t.legal(room[:0], at.to)
		for at.solved = len(moves) == 0; len(moves) > 0; {
			m := moves[t.rng.IntN(len(moves))]
			t.take(m)
			moves = t.legal(room[:0], m.to)
		}
		gain = t.gain(t.branch)
	} else {
		if at.children == nil {
			for _, m := range t.legal(room[:0], at.to) {
				at.children = append(at.children, twig{move: m})
			}
			t.rng.Shuffle(len(at.children), func(i, j int) { at.children[i], at.children[j] = at.children[j], at.children[i] })
		}
		child := t.choose(at)
		t.take(child.move)
		gain = t.descend(child)
		at.solved = !slices.ContainsFunc(at.children, func(c twig) bool { return !c.solved })
	}
	at.visits, at.total = at.visits+1, at.total+gain
	return gain
}

// choose returns an untried child, or the one with the highest upper bound.
func (t *treeSearch) choose(at *twig) (best *twig) {
	highest, log := 0.0, math.Log(at.visits)
	for i := range at.children {
		c := &at.children[i]
		if c.visits == 0 {
			return c
		}
		bound := c.total/c.visits + mctsExplore*(t.most-t.least)*math.Sqrt(log/c.visits)
		if !c.solved && (best == nil || bound > highest) {
			best, highest = c, bound
		}
	}
	return best
}

func (t *treeSearch) take(m move) { t.branch, t.spent = append(t.branch, m.to), t.spent+m.metres }

// legal appends the moves that can extend the branch. The lattice has already
// checked a first move against the budget.
func (t *treeSearch) legal(moves []move, from int) []move {
	if len(t.branch) == t.depth {
		return moves
	}
	for _, m := range t.moves[from] {
		if len(t.branch) == 0 || !slices.Contains(t.branch, m.to) && t.spent+m.metres+t.home[m.to] <= t.reach {
			moves = append(moves, m)
		}
	}
	return moves
}
