package card

import (
	"maps"
	"strings"

	"reefnode/internal/whole"
	"reefnode/models/onnx"
)

// Model is a network that has passed its reference check, if it has one.
type Model struct {
	*onnx.Model
	Card Card
}

// Load reads a self-contained model, and checks its reference.
func Load(file []byte) (*Model, error) {
	network, err := onnx.Load(file)
	if err != nil {
		return nil, err
	}
	m := &Model{network, of(network.Metadata())}
	return m, m.check()
}

// Import reads a user's model, and returns it with the file to keep: see [Seal].
func Import(path string, stated Card) (*Model, []byte, error) {
	file, err := onnx.ReadFile(path)
	if err != nil && strings.HasPrefix(err.Error(), path) {
		return nil, nil, err
	} else if err != nil {
		return nil, nil, whole.Blame(path, err)
	}
	m, file, err := Seal(file, stated)
	if err != nil {
		return nil, nil, whole.Blame(path, err)
	}
	return m, file, nil
}

// Seal adds to a model's card what is stated, which must not contradict it;
// empty values state nothing. A model with no reference is given its own answer
// to the [Ramp]. That cannot show a wrong export, but does show damage, or a
// processor that computes otherwise.
func Seal(file []byte, stated Card) (*Model, []byte, error) {
	m, err := Load(file)
	if err == nil {
		err = m.Card.add(stated)
	}
	switch {
	case err != nil:
	case m.Card[ReferenceOutput] == "":
		err = m.record()
	case stated[ReferenceOutput] != "":
		err = m.check()
	}
	if err != nil {
		return nil, nil, err
	}
	file, err = Stamp(file, m.Card)
	return m, file, err
}

// Stamp returns a model's file with c's values, but for empty ones, on its card.
func Stamp(file []byte, c Card) ([]byte, error) {
	pairs := maps.Clone(c)
	maps.DeleteFunc(pairs, func(_, value string) bool { return value == "" })
	return onnx.WithMetadata(file, pairs)
}
