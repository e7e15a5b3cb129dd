package estimator

import (
	"slices"

	"reefnode/estimator/gp"
	"reefnode/site/geo"
)

// Summaries merges the samples of each cell into sums. Sums do not depend on
// order, and take the same room however long a vehicle hovers.
type Summaries struct {
	Cells []int32
	// Sums has a row for each cell: Σw, Σw², then Σw·value for each value,
	// where w is the trust placed in a sample.
	Sums []float64
	// Added names the labels' last values: classes that the site did not have.
	Added []string
}

// ledger is Summaries in use.
type ledger struct {
	Summaries
	width int // values in a sample
	// shared is the part of a sample's error that the others in its cell
	// have too, and that so never averages out.
	shared float64
	// placed means that a sample's last two values are its offset east and
	// north from the middle of its cell, in cells.
	placed   bool
	rowOf    map[int32]int32
	channels []*channel
}

func newLedger(width int, shared float64) *ledger {
	return &ledger{width: width, shared: shared, rowOf: map[int32]int32{}}
}

func (l *ledger) row(i int) []float64 { return l.Sums[i*(l.width+2) : (i+1)*(l.width+2)] }

// byCell lists the rows in order of cell, in which a large site is read far faster.
func (l *ledger) byCell() []int {
	keys := make([]int64, len(l.Cells))
	for row, cell := range l.Cells {
		keys[row] = int64(cell)<<32 | int64(row)
	}
	slices.Sort(keys)
	rows := make([]int, len(keys))
	for i, key := range keys {
		rows[i] = int(int32(key))
	}
	return rows
}

func (l *ledger) rowsOf(observations []gp.Observation) []int {
	rows := make([]int, len(observations))
	for i, o := range observations {
		rows[i] = int(l.rowOf[int32(o.Point)])
	}
	return rows
}

// open returns a cell's row, to be added to.
func (l *ledger) open(cell int) []float64 {
	i, ok := l.rowOf[int32(cell)]
	if !ok {
		i = int32(len(l.Cells))
		l.rowOf[int32(cell)] = i
		l.Cells = append(l.Cells, int32(cell))
		l.Sums = append(l.Sums, make([]float64, l.width+2)...)
	}
	for _, c := range l.channels {
		c.touch(int(i))
	}
	return l.row(int(i))
}

// place fills in a sample's offset, if the ledger keeps one.
func (l *ledger) place(values []float32, g geo.Grid, cell int, at geo.XY) {
	if l.placed {
		middle, offset := g.Centre(cell), values[len(values)-2:]
		offset[0], offset[1] = float32((at.X-middle.X)/g.Cell), float32((at.Y-middle.Y)/g.Cell)
	}
}

func (l *ledger) add(cell int, trust float64, values []float32) {
	row := l.open(cell)
	row[0] += trust
	row[1] += trust * trust
	for j, v := range values {
		row[2+j] += trust * float64(v)
	}
}

// observation turns row i into the mean of count values from first on.
func (l *ledger) observation(i, first int, values []float32) gp.Observation {
	row := l.row(i)
	for j := range values {
		values[j] = float32(row[2+first+j] / row[0])
	}
	noise, _ := l.noise(i)
	return gp.Observation{Point: int(l.Cells[i]), Values: values, Noise: float32(noise)}
}

// noise returns the relative noise of row i, and the part of it that no number
// of samples would remove. With n = (Σw)²/Σw² effective samples, of typical
// trust t = Σw²/Σw, it is
//
//	(shared + (1 − shared)/n) / t
//
// Samples that lie to one side of a cell take after its neighbour. So where
// their mean offset r is known, shared·(3/4 + 15r²/2) stands for the first term.
func (l *ledger) noise(i int) (noise, floor float64) {
	row := l.row(i)
	floor, aside := l.shared, 0.0
	if l.placed {
		east, north := row[len(row)-2]/row[0], row[len(row)-1]/row[0]
		floor, aside = 0.75*l.shared, 7.5*l.shared*(east*east+north*north)
	}
	return (floor + aside + (1-l.shared)/l.samples(i)) * row[0] / row[1], floor
}

func (l *ledger) samples(i int) float64 {
	row := l.row(i)
	return row[0] * row[0] / row[1]
}
