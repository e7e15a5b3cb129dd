package card

import (
	"fmt"
	"os"

	"reefnode/models/onnx"
)

// Replaceable keeps a slip of a command's --out from destroying anything but a
// model that the same command wrote, which wrote tells by its card.
func Replaceable(path, command string, wrote func(Card) bool) error {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 && !info.IsDir() {
		return nil //nolint:nilerr // if it cannot be written either, that is reported then
	}
	if m, err := onnx.Open(path); err != nil || !wrote(of(m.Metadata())) {
		return fmt.Errorf("%s: it exists and is not a model that %s wrote, so it will not be replaced: choose another --out", path, command)
	}
	return nil
}
