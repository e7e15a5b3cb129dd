package estimator

import (
	"errors"
	"fmt"
	"slices"

	"reefnode/internal/vec"
	"reefnode/site"
	"reefnode/site/geo"
)

// Models are the names that [New] takes.
var Models = []string{"default", "paper"}

// Map is the estimate for one site.
type Map struct {
	site   *site.Site
	own    int // how many classes the site came with
	mapped []int
	probes []int // the cells that Uncertainty watches

	// assemble gives an empty map its ledgers and channels, over inputs that
	// are prepared once and never change.
	assemble func(*Map)

	codec codec
	// encode turns a spectrum into the values that its cell's summary holds.
	encode func(spectrum []float32) (values []float32, trust float64)
	// prepare puts a spectrum on the scale that the model predicts; may be nil.
	prepare func(spectrum []float32)

	spectra, labels *ledger
	photos, visits  *ledger    // with cover, if the site has an image model, and without
	features        []*channel // none without a library
	sources         []source
	tunedAt         int // what Sampled was at the last refit
}

// source is a way to cover: some channels, and how their outputs decode.
type source struct {
	channels []*channel
	decode   func(Moments) Moments
	// bias is the error per class that all its samples share.
	bias []float64
}

func newMap(s *site.Site) (*Map, error) {
	m := &Map{site: s, own: len(s.Classes), mapped: s.MappedCells()}
	if len(m.mapped) == 0 {
		return nil, errors.New("the site has no mapped cells")
	}
	if len(s.Classes) < 2 {
		return nil, errors.New("the site has no classes: prepare it with --library, --image-model or --classes")
	}
	m.probes = Thin(m.mapped, 1000)
	return m, nil
}

// New returns a site's map before any sample.
func New(s *site.Site, model string) (*Map, error) {
	m, err := newMap(s)
	if err != nil {
		return nil, err
	}
	switch model {
	case "default":
		err = m.prepareDefault()
	case "paper":
		err = m.preparePaper()
	default:
		err = fmt.Errorf("unknown model %q: choose from %v", model, Models)
	}
	if err != nil {
		return nil, err
	}
	m.assemble(m)
	return m, nil
}

// Fresh returns a map of the same site and model with no samples, keeping any
// [Map.Pretrain] and added classes. It costs nothing that grows with the site. The
// two maps may be used on different goroutines, and many may call Fresh at once.
func (m *Map) Fresh() *Map {
	f := &Map{site: m.site, own: m.own, mapped: m.mapped, probes: m.probes, assemble: m.assemble, codec: m.codec.fork()}
	f.assemble(f)
	theirs := m.channels()
	for i, c := range f.channels() {
		if c.ground == nil {
			c.prior = theirs[i].prior
		}
	}
	return f
}

// Copy returns a map with the same summaries and tuning, which later samples leave
// alone. Reading it leaves this one's posterior, and so its rounding, as it is.
func (m *Map) Copy() *Map {
	c := m.Fresh()
	if err := c.MergeAll(m.Ledgers()); err != nil {
		panic(err) // only another site or model fails
	}
	c.Adopt(m.Tuning())
	return c
}

// Site returns the site that is being mapped.
func (m *Map) Site() *site.Site { return m.site }

// Cells lists the mapped cells. The caller must not change it.
func (m *Map) Cells() []int { return m.mapped }

// AddSpectrum adds a sample whose position is good to positionSD metres. If it
// returns a [Rejection], the map is untouched.
func (m *Map) AddSpectrum(at geo.XY, positionSD float64, spectrum []float32) error {
	cell, err := Admit(m.site, at, spectrum)
	if err != nil {
		return err
	}
	values, trust := m.encode(spectrum)
	if slices.ContainsFunc(values, vec.IsNaN) { // a user's model may be undefined for some spectra
		return NotFinite
	}
	m.spectra.place(values, m.site.Grid, cell, at)
	m.spectra.add(cell, trust*placeTrust(positionSD, m.site.Grid.Cell), values)
	return nil
}

// AddCover adds a sample of class shares, as seen by eye. They may stop short of
// the classes that were added.
func (m *Map) AddCover(at geo.XY, positionSD float64, shares []float32) error {
	return m.addShares(m.labels, at, positionSD, shares, len(m.site.Classes))
}

func (m *Map) admitShares(l *ledger, at geo.XY, shares []float32) (int, error) {
	cell, mapped := m.site.MappedCell(at)
	switch {
	case l == nil:
		return 0, errOnlySpectra
	case slices.ContainsFunc(shares, func(v float32) bool { return !(v >= 0 && v <= 1) }):
		return 0, NotFinite
	case !mapped:
		return 0, Unmapped
	}
	return cell, nil
}

func (m *Map) addShares(l *ledger, at geo.XY, positionSD float64, shares []float32, most int) error {
	if l != nil && (len(shares) < m.own || len(shares) > most) {
		return WrongLength
	}
	cell, err := m.admitShares(l, at, shares)
	if err != nil {
		return err
	}
	values := make([]float32, l.width)
	copy(values, shares)
	l.place(values, m.site.Grid, cell, at)
	l.add(cell, placeTrust(positionSD, m.site.Grid.Cell), values)
	return nil
}

func (m *Map) channels() []*channel {
	var all []*channel
	for _, l := range m.ledgers() {
		if l != nil {
			all = append(all, l.channels...)
		}
	}
	return all
}

// informed returns the sources that have samples, or the first if none has.
func (m *Map) informed() []source {
	var informed []source
	for _, s := range m.sources {
		if len(s.channels[0].ledger.Cells) > 0 {
			informed = append(informed, s)
		}
	}
	if informed == nil {
		informed = slices.Clip(m.sources[:1])
	}
	// Only the labels, which come last, have the added classes.
	if last := informed[len(informed)-1]; len(m.site.Classes) > m.own && last.channels[0].ledger != m.labels {
		informed = append(informed, m.sources[len(m.sources)-1])
	}
	return informed
}
