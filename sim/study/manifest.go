package study

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"reefnode/internal/version"
	"reefnode/internal/whole"
	"reefnode/report/picture"
)

const manifestFile = "study.json"

// manifest marks a folder as one study's. With the journals, it is all that a
// merge needs.
type manifest struct {
	ID string `json:"id"`
	// Program is the digest of the executable. Another build may plan otherwise,
	// and its runs must not be mixed with these.
	Program string  `json:"program"`
	Design  *Design `json:"design"`
	Map     []byte  `json:"map_png"` // what the tracks are drawn on
}

func newManifest(st *stage) (*manifest, error) {
	program, err := version.Digest()
	if err != nil {
		return nil, err
	}
	var png bytes.Buffer
	if err := picture.WritePNG(&png, picture.Masks(st.world.Site)); err != nil {
		return nil, err
	}
	m := &manifest{Program: program, Design: st.Design, Map: png.Bytes()}
	m.ID = m.identity()
	return m, nil
}

func (m *manifest) identity() string {
	design, _ := json.Marshal(m.Design)
	return digest(append(design, m.Program...))
}

var errNoStudy = errors.New("it holds no study")

func readManifest(dir string) (*manifest, error) {
	path := filepath.Join(dir, manifestFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, whole.Blame(dir, errNoStudy)
	} else if err != nil {
		return nil, whole.Blame(path, err)
	}
	var m manifest
	if json.Unmarshal(data, &m) != nil || m.Design == nil || m.ID != m.identity() {
		return nil, fmt.Errorf("%s: it is damaged, or is not a study's", path)
	}
	return &m, nil
}

// foreign words how another study differs, or is empty if it is this one.
func (m *manifest) foreign(other *manifest) string {
	if part := m.Design.differs(other.Design); part != "" {
		return "a study that differs in its " + part
	}
	if m.Program != other.Program {
		return "a study by another build of reefnode"
	}
	return ""
}

// claim makes a folder this study's, if it is new or empty, and refuses one
// that is something else's. Shards may do so at once.
func (m *manifest) claim(dir string) error {
	// Listing comes first: a shard writes nothing else before its manifest.
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return whole.Blame(dir, err)
	}
	old, err := readManifest(dir)
	switch {
	case err == nil && m.foreign(old) != "":
		return fmt.Errorf("%s: it holds %s: choose another --out", dir, m.foreign(old))
	case errors.Is(err, errNoStudy):
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), "."+manifestFile) { // see whole.Scratch
				return fmt.Errorf("%s: it holds %s, which is not a study's: choose a new or empty --out", dir, entry.Name())
			}
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return whole.Blame(dir, err)
		}
		err = whole.File(filepath.Join(dir, manifestFile), func(w io.Writer) error { return writeJSON(w, m) })
	}
	if err != nil {
		return err
	}
	return os.MkdirAll(filepath.Join(dir, journalFolder), 0o777)
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
