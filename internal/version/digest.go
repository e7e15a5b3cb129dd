package version

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
)

// Digest is that of the running executable. Unlike [String], it tells apart
// builds with changes that were never committed.
func Digest() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(program)
	return hex.EncodeToString(sum[:8]), nil
}
