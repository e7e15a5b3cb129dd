package photo

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"reefnode/internal/vec"
	"reefnode/models/card"
	"reefnode/models/chain"
)

// assumedError is the error in cover of a classifier that does not state its own.
const assumedError = 0.15

// Model gives the cover in a picture. Once its classes are arranged, it is safe
// for concurrent use.
type Model struct {
	Encoder
	Classes []string
	// CoverRMSE is each class's error on photos that it was not trained on.
	CoverRMSE []float64

	balance Balance
	head    *sessions // nil if the network gives the classes itself
	logits  bool
	outputs []int // the model's output for each of Classes
}

// Load reads a model that `train photos` wrote, or a classifier of whole
// pictures, and checks its reference.
func Load(file []byte) (*Model, error) {
	c, err := card.Load(file)
	if err != nil {
		return nil, err
	}
	m := &Model{balance: Balance(cmp.Or(c.Card[BalanceKey], string(None)))}
	if m.balance != White && m.balance != None {
		return nil, fmt.Errorf("its %s is %.40q, and not white or none", BalanceKey, m.balance)
	}
	if c.Card[encoderKey] == "" {
		if m.network, err = newNetwork(c); err == nil {
			m.logits, err = m.network.givesLogits()
		}
	} else if m.Encoder, err = encoderOf(c.Card, file); err == nil && m.features() != c.Inputs() {
		err = fmt.Errorf("it takes %d features, and its encoder gives %d", c.Inputs(), m.features())
	} else {
		m.head = newSessions(c.Model)
	}
	if err == nil {
		err = m.readClasses(c)
	}
	return m, err
}

// givesLogits goes by the card, or else by whether an answer sums to 1.
func (n *network) givesLogits() (bool, error) {
	if stated := n.Card[OutputKey]; stated != "" {
		return stated == "logits", nil
	}
	in, out := make([]float32, n.Inputs()), make([]float32, n.Outputs())
	for i := range in {
		in[i] = float32(i%7) / 7
	}
	err := n.sessions.run(in, out)
	return slices.Min(out) < 0 || math.Abs(float64(sum(out))-1) > 2e-3, err
}

func sum(values []float32) (total float32) {
	for _, v := range values {
		total += v
	}
	return total
}

func (m *Model) readClasses(c *card.Model) (err error) {
	if m.Classes, err = c.Card.Names(card.Classes); err != nil {
		return err
	}
	if m.CoverRMSE, err = card.Numbers[float64](c.Card, card.CoverRMSE); err != nil {
		return err
	} else if m.CoverRMSE == nil {
		m.CoverRMSE = slices.Repeat([]float64{assumedError}, len(m.Classes))
	}
	switch {
	case m.Classes == nil:
		return fmt.Errorf("its %d outputs have no names: give --image-classes if it is a classifier, or fit one on it with `train photos --encoder`", c.Outputs())
	case len(m.Classes) != c.Outputs() || len(m.Classes) < 2:
		return fmt.Errorf("it has %d outputs for %d classes, and a classifier needs one each for two or more", c.Outputs(), len(m.Classes))
	case len(m.CoverRMSE) != len(m.Classes) || slices.Min(m.CoverRMSE) < 0 || slices.Max(m.CoverRMSE) > 1:
		return errors.New("its stated errors are not a share for each class")
	}
	if m.outputs = chain.Order(m.Classes, m.Classes); m.outputs == nil || slices.Contains(m.Classes, "") {
		return errors.New("one of its classes is blank, or named twice")
	}
	return nil
}

// Arrange puts the model's classes in a site's order, or says that they differ.
func (m *Model) Arrange(classes []string) error {
	order := chain.Order(m.Classes, classes)
	if order == nil {
		return fmt.Errorf("its classes (%.200s) are not the site's (%.200s): `train photos --group` can rename and merge labels",
			strings.Join(m.Classes, ", "), strings.Join(classes, ", "))
	}
	var outputs []int
	var rmse []float64
	for _, i := range order {
		outputs, rmse = append(outputs, m.outputs[i]), append(rmse, m.CoverRMSE[i])
	}
	m.Classes, m.CoverRMSE, m.outputs = classes, rmse, outputs
	return nil
}

// Cover returns each class's share of a picture.
func (m *Model) Cover(p *Picture) ([]float32, error) {
	t, err := m.Encode(p, m.balance)
	if err != nil {
		return nil, err
	}
	n, each := len(m.Classes), t.Values
	if m.head != nil {
		each = make([]float32, t.Across*t.Down*n)
		if err := m.head.run(t.Values, each); err != nil {
			return nil, err
		}
	} else if m.logits {
		vec.Affine(each, each, 1, -slices.Max(each))
		vec.Exp(each, each)
	}
	cover := make([]float32, n)
	for row := range slices.Chunk(each, n) {
		for class, output := range m.outputs {
			cover[class] += max(0, row[output])
		}
	}
	total := sum(cover)
	for class := range cover {
		cover[class] /= total
	}
	if !finite(cover) {
		return nil, NotFinite
	}
	return cover, nil
}

// Examine takes a file through the gates and the model, and returns its cover
// or a [Rejection]. A nil model only gates it.
func (m *Model) Examine(file []byte, g Gates) ([]float32, error) {
	least := Side
	if m != nil {
		least = m.Least()
	}
	p, err := Decode(file, least)
	if err == nil {
		err = g.Check(p.Quality())
	}
	if err != nil || m == nil {
		return nil, err
	}
	return m.Cover(p)
}
