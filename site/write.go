package site

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
	"golang.org/x/sync/errgroup"
)

// mostPackers bounds how many members are held compressed at once.
const mostPackers = 4

// Encode returns the site file: a zip archive, each member under a CRC-32. One
// site always gives the same bytes.
func (s *Site) Encode() ([]byte, error) {
	var file bytes.Buffer
	err := s.Write(&file)
	return file.Bytes(), err
}

// Write is [Site.Encode] with no copy of the whole file in memory.
func (s *Site) Write(file io.Writer) error {
	if err := s.validate(); err != nil {
		return err
	}
	text, err := json.MarshalIndent(manifest{Format, s.Inside != nil, s}, "", " ")
	if err != nil {
		return err
	}
	archive, packers := zip.NewWriter(file), make([]packer, min(runtime.GOMAXPROCS(0), mostPackers))
	for some := range slices.Chunk(append([]member{{manifestName, 0, &text}}, s.members()...), len(packers)) {
		var packing errgroup.Group
		for i, m := range some {
			packing.Go(func() error { return packers[i].pack(m) })
		}
		if err := packing.Wait(); err != nil {
			return err
		}
		for i := range some {
			w, err := archive.CreateRaw(packers[i].header)
			if err == nil {
				_, err = packers[i].packed.WriteTo(w)
			}
			if err != nil {
				return err
			}
		}
	}
	return archive.Close()
}

// packer compresses one member after another.
type packer struct {
	header  *zip.FileHeader
	packed  bytes.Buffer
	deflate *flate.Writer
}

func (p *packer) Write(data []byte) (int, error) {
	p.header.CRC32 = crc32.Update(p.header.CRC32, crc32.IEEETable, data)
	p.header.UncompressedSize64 += uint64(len(data))
	return p.deflate.Write(data)
}

func (p *packer) pack(m member) (err error) {
	if p.deflate == nil {
		p.deflate, _ = flate.NewWriter(nil, 2) // floats hardly shrink more for a harder search
	}
	const deflateVersion = 20 // of the zip format
	p.header = &zip.FileHeader{Name: m.name, Method: zip.Deflate, CreatorVersion: deflateVersion, ReaderVersion: deflateVersion}
	p.deflate.Reset(&p.packed)
	switch data := m.data.(type) {
	case *[]float32:
		var chunk [4 * chunkValues]byte
		for part := range slices.Chunk(*data, chunkValues) {
			for i, v := range part {
				binary.LittleEndian.PutUint32(chunk[4*i:4*i+4], math.Float32bits(v))
			}
			_, _ = p.Write(chunk[:4*len(part)]) // Close reports any error
		}
	case *[]bool:
		err = binary.Write(p, binary.LittleEndian, *data)
	case *[]byte:
		if len(*data) > maxBlob {
			return fmt.Errorf("%s is beyond the limit of %d MB for a model", m.name, maxBlob>>20)
		}
		_, err = p.Write(*data)
	}
	if err == nil {
		err = p.deflate.Close()
	}
	p.header.CompressedSize64 = uint64(p.packed.Len())
	return err
}
