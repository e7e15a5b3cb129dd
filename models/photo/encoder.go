package photo

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"reefnode/internal/whole"
	"reefnode/models/card"
	"reefnode/models/onnx"
)

// NotFinite is the rejection of a picture that a network has no answer for.
const NotFinite Rejection = "the image model's answer is not finite"

// maxFeatures bounds an ONNX encoder's output, and so the cost of a fit.
const maxFeatures = 16384

// An ONNX encoder travels whole in a field of its head's file that ONNX does not
// define. Other readers skip it, and we read it where it lies.
const attached, attachmentField = "attached", 7001

// Encoder gives a picture's features. It is safe for concurrent use, and the
// zero value is the built-in one.
type Encoder struct {
	network *network
	file    []byte
}

// ImportEncoder reads a user's ONNX encoder.
func ImportEncoder(s Source) (Encoder, error) {
	m, file, err := s.open()
	if err != nil {
		return Encoder{}, err
	}
	n, err := newNetwork(m)
	switch {
	case m.Card[encoderKey] != "":
		err = errors.New("it is a finished classifier, not an encoder")
	case err == nil && m.Outputs() > maxFeatures:
		err = fmt.Errorf("it gives %d features, over the limit of %d: export it with its pooling", m.Outputs(), maxFeatures)
	}
	if err != nil {
		return Encoder{}, whole.Blame(s.Path, err)
	}
	return Encoder{n, file}, nil
}

// BuiltIn reports that the encoder is the colour and texture one.
func (e Encoder) BuiltIn() bool { return e.network == nil }

// Least is what to ask [Decode] for.
func (e Encoder) Least() int {
	if e.BuiltIn() {
		return Side
	}
	// A decoder's own scaling is cruder than the filter that a network was trained with.
	return 2 * max(e.network.width, e.network.height)
}

func (e Encoder) features() int {
	if e.BuiltIn() {
		return textureFeatures
	}
	return e.network.Outputs()
}

// Encode balances a picture and returns its features.
func (e Encoder) Encode(p *Picture, b Balance) (Tiles, error) {
	if e.BuiltIn() {
		return texture(p, b), nil
	}
	t, err := e.network.encode(p, b)
	if err == nil && !finite(t.Values) {
		err = NotFinite
	}
	return t, err
}

func finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) })
}

// Classifier returns the file of a [Model]: an ONNX graph from a tile's features
// to its classes, with any encoder attached.
func (e Encoder) Classifier(head onnx.Layer, b Balance, classes []string, rmse []float64) ([]byte, error) {
	encoder, attachment := builtIn, []byte(nil)
	if !e.BuiltIn() {
		encoder, attachment = attached, protowire.AppendBytes(protowire.AppendTag(nil, attachmentField, protowire.BytesType), e.file)
	}
	_, file, err := card.Seal(onnx.EncodeDense("photo-cover", []onnx.Layer{head}, nil), card.Card{
		card.Role: "image", card.Classes: card.List(classes), card.CoverRMSE: card.List(rmse), BalanceKey: string(b), encoderKey: encoder,
	})
	return append(attachment, file...), err
}

// encoderOf returns the encoder that a head's card names.
func encoderOf(c card.Card, head []byte) (Encoder, error) {
	if c[encoderKey] == builtIn {
		return Encoder{}, nil
	}
	var file []byte
	for len(head) > 0 && c[encoderKey] == attached {
		number, _, size := protowire.ConsumeField(head)
		if size < 0 {
			break
		} else if number == attachmentField {
			file, _ = protowire.ConsumeBytes(head[protowire.SizeTag(number):])
		}
		head = head[size:]
	}
	if file == nil {
		return Encoder{}, fmt.Errorf("neither it nor this reefnode has its encoder, %.40q", c[encoderKey])
	}
	m, err := card.Load(file)
	if err != nil {
		return Encoder{}, fmt.Errorf("its encoder: %w", err)
	}
	n, err := newNetwork(m)
	return Encoder{network: n}, err
}

// IsTrained reports whether a card is one that [Encoder.Classifier] wrote.
func IsTrained(c card.Card) bool { return c[encoderKey] != "" }
