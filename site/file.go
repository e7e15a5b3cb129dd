package site

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/klauspost/compress/zip"

	"reefnode/internal/whole"
)

// Format is the version of the site file that this build writes. It reads
// this version and every earlier one.
const Format = 2

const (
	manifestName = "site.json"
	maxBlob      = 256 << 20 // bytes of a model or the manifest, unpacked
	chunkValues  = 1 << 12   // of an array, converted at once
)

type manifest struct {
	Format  int  `json:"reefnode_site"`
	Bounded bool `json:"bounded,omitempty"` // it has Inside
	*Site
}

// member is one array or model in the archive.
type member struct {
	name  string
	cells int // 0 for a model, whose size is free
	data  any // *[]float32, *[]bool or *[]byte
}

// members lists what the archive holds besides the manifest.
func (s *Site) members() []member {
	cells := s.Grid.Cells()
	list := []member{{"mapped.u8", cells, &s.Mapped}}
	if s.Inside != nil {
		list = append(list, member{"inside.u8", cells, &s.Inside})
	}
	for i := range s.Prior {
		list = append(list, member{fmt.Sprintf("prior/%d.f32", i+1), cells, &s.Prior[i].Values})
	}
	for i := range s.Learned {
		list = append(list, member{fmt.Sprintf("learned/%d.f32", i+1), cells, &s.Learned[i].Values})
	}
	if c := s.Chart; c != nil {
		list = append(list,
			member{"depth.f32", cells, &s.Depth},
			member{"chart/depth.f32", c.Grid.Cells(), &c.Depth},
			member{"chart/inside.u8", c.Grid.Cells(), &c.Inside})
	}
	if s.Spectral != nil {
		list = append(list, s.Spectral.members("models/")...)
		list = append(list, s.Spectral.Paper.members("models/paper/")...)
		for i := range s.Spectral.Guess {
			list = append(list, member{fmt.Sprintf("guess/%d.f32", i+1), cells, &s.Spectral.Guess[i]})
		}
	}
	if m := s.Image; m != nil {
		list = append(list, member{"image/model.onnx", 0, &m.Model})
	}
	return list
}

func (m *Models) members(folder string) []member {
	return []member{
		{folder + "encoder.onnx", 0, &m.Encoder},
		{folder + "decoder.onnx", 0, &m.Decoder},
		{folder + "unmixer.onnx", 0, &m.Unmixer},
	}
}

// Open reads a site file. It also returns the file's bytes, which a survey
// embeds.
func Open(path string) (*Site, []byte, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, whole.Blame(path, err)
	}
	s, err := Decode(file)
	if err != nil {
		return nil, nil, whole.Blame(path, err)
	}
	return s, file, nil
}

// Sniff reports whether a file begins as a site file does: with a zip header
// that names the manifest.
func Sniff(file io.ReaderAt) bool {
	head := make([]byte, 30+len(manifestName))
	_, err := file.ReadAt(head, 0)
	return err == nil && bytes.HasPrefix(head, []byte("PK")) && bytes.HasSuffix(head, []byte(manifestName))
}

// Decode is the inverse of Encode.
func Decode(file []byte) (*Site, error) {
	if !Sniff(bytes.NewReader(file)) {
		return nil, errNotSite
	}
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, errors.New("the site file is truncated or damaged")
	}
	var text []byte
	if err := (member{manifestName, 0, &text}).read(archive); err != nil {
		return nil, err
	}
	// The version comes first: a later format may not fit today's types.
	var version struct {
		Format int `json:"reefnode_site"`
	}
	if json.Unmarshal(text, &version) != nil || version.Format < 1 {
		return nil, errNotSite
	}
	if version.Format > Format {
		return nil, fmt.Errorf("site format %d is newer than this reefnode reads (%d): upgrade reefnode", version.Format, Format)
	}
	s := new(Site)
	head := manifest{Site: s}
	if err := json.Unmarshal(text, &head); err != nil {
		return nil, fmt.Errorf("the site file is damaged: %w", err)
	}
	if err := s.validate(); err != nil {
		return nil, fmt.Errorf("the site file is damaged: %w", err)
	}
	if head.Bounded {
		s.Inside = []bool{}
	}
	if s.Spectral != nil && s.Spectral.Guessed {
		s.Spectral.Guess = make([][]float32, len(s.Classes))
	}
	for _, m := range s.members() {
		if err := m.read(archive); err != nil {
			return nil, err
		}
	}
	return s, nil
}

var errNotSite = errors.New("not a site file (make one with `reefnode prepare`)")

func (m member) read(archive *zip.Reader) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("the site file is damaged at %s: %w", m.name, err)
		}
	}()
	f, err := archive.Open(m.name)
	if err != nil {
		return err
	}
	defer f.Close()
	switch data := m.data.(type) {
	case *[]float32:
		*data = make([]float32, m.cells)
		chunk := make([]byte, 4*chunkValues)
		for part := range slices.Chunk(*data, chunkValues) {
			if _, err := io.ReadFull(f, chunk[:4*len(part)]); err != nil {
				return err
			}
			for i := range part {
				part[i] = math.Float32frombits(binary.LittleEndian.Uint32(chunk[4*i : 4*i+4]))
			}
		}
	case *[]bool:
		*data = make([]bool, m.cells)
		err = binary.Read(f, binary.LittleEndian, *data)
	case *[]byte:
		if *data, err = io.ReadAll(io.LimitReader(f, maxBlob)); len(*data) == 0 {
			*data = nil
		}
	}
	if err != nil {
		return err
	}
	// The archive compares checksums only on reaching a member's end.
	if extra, err := io.CopyN(io.Discard, f, 1); extra > 0 {
		return errors.New("longer than expected")
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
