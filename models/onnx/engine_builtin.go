//go:build !ort

package onnx

func (m *Model) prepare(s *selection, from *source, _ func() ([]byte, error)) error {
	return m.useBuiltIn(s, from)
}
