package card

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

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
	m := &Model{network, of(network.Describe().Metadata)}
	return m, m.check()
}

// Import reads a user's model, and returns it with the file to keep: see [Seal].
func Import(path string, stated Card) (*Model, []byte, error) {
	file, err := os.ReadFile(path)
	if err != nil {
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

// Fields of ONNX's ModelProto and StringStringEntryProto.
const metadataField, keyField, valueField = 14, 1, 2

// Stamp returns a model's file with c in place of its card.
func Stamp(file []byte, c Card) ([]byte, error) {
	var out []byte
	for _, key := range slices.Sorted(maps.Keys(c)) {
		if c[key] != "" {
			out = appendField(out, metadataField, appendField(appendField(nil, keyField, []byte(key)), valueField, []byte(c[key])))
		}
	}
	out = slices.Grow(out, len(file))
	for len(file) > 0 {
		number, _, size := protowire.ConsumeField(file)
		if size < 0 {
			return nil, errors.New("it is not an ONNX file")
		}
		if number != metadataField || !strings.HasPrefix(keyOf(file[:size]), prefix) {
			out = append(out, file[:size]...)
		}
		file = file[size:]
	}
	return out, nil
}

func appendField(dst []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(dst, number, protowire.BytesType), value)
}

// keyOf takes a whole field that holds an entry.
func keyOf(field []byte) string {
	content := func(field []byte) []byte {
		_, _, tag := protowire.ConsumeTag(field)
		value, _ := protowire.ConsumeBytes(field[tag:])
		return value
	}
	for entry := content(field); ; {
		number, _, size := protowire.ConsumeField(entry)
		if size < 0 {
			return ""
		}
		if number == keyField {
			return string(content(entry))
		}
		entry = entry[size:]
	}
}
