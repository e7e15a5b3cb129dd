//go:build !ort

package onnx

func (m *Model) prepare(s *selection, from *source, _ origin) error {
	return m.useBuiltIn(s, from)
}
