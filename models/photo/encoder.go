package photo

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"

	"reefnode/internal/whole"
	"reefnode/models/card"
	"reefnode/models/onnx"
)

// NotFinite is the rejection of a picture that a network has no answer for.
const NotFinite Rejection = "the image model's answer is not finite"

// maxFeatures bounds an ONNX encoder's output, and so the cost of a fit.
const maxFeatures = 16384

// Encoder gives a picture's features. The zero value is the built-in one,
// which unlike the others is safe for concurrent use.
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
	return max(e.network.width, e.network.height)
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
// to its classes, whose card carries the encoder.
func (e Encoder) Classifier(head onnx.Layer, b Balance, classes []string, rmse []float64) ([]byte, error) {
	encoder := builtIn
	if !e.BuiltIn() {
		encoder = base64.StdEncoding.EncodeToString(e.file)
	}
	_, file, err := card.Seal(onnx.EncodeDense("photo-cover", []onnx.Layer{head}, nil), card.Card{
		card.Role: "image", card.Classes: card.List(classes), card.CoverRMSE: card.List(rmse), BalanceKey: string(b), encoderKey: encoder,
	})
	return file, err
}

// encoderOf returns the encoder that a head's card carries.
func encoderOf(c card.Card) (Encoder, error) {
	if c[encoderKey] == builtIn {
		return Encoder{}, nil
	}
	file, err := base64.StdEncoding.DecodeString(c[encoderKey])
	if err != nil {
		return Encoder{}, fmt.Errorf("this reefnode does not have its encoder, %.40q", c[encoderKey])
	}
	m, err := card.Load(file)
	if err != nil {
		return Encoder{}, fmt.Errorf("its encoder: %w", err)
	}
	n, err := newNetwork(m)
	return Encoder{network: n}, err
}

// IsTrained reports whether a file is one that [Encoder.Classifier] wrote.
func IsTrained(file []byte) bool {
	m, err := card.Load(file)
	return err == nil && m.Card[encoderKey] != ""
}
