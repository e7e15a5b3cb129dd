package raster

import (
	"fmt"
	"image"
	"io"
	"iter"
)

// blocks reads pixels stored as a lattice of rectangles: a TIFF's strips or
// tiles, or the one rectangle per band of a raw file.
type blocks struct {
	file            io.ReaderAt
	size            image.Point // of a block, in pixels
	across, down    int         // blocks in a plane
	samples         int         // bands interleaved in a block: one, or all
	pitch           int64       // bytes from one row of a block to the next
	offsets, counts []uint64    // by plane, then row, then column; a count of 0 marks a sparse block
	sample          sampleType
	bigEndian       bool
	compression     int
	predictor       int
	scalings        []scaling
}

// rawRows is how many rows of an uncompressed block make one job.
const rawRows = 64

func (b *blocks) grain() image.Point {
	if b.compression == uncompressed {
		return image.Pt(min(b.size.X, 1024), 1)
	}
	return b.size
}

func (b *blocks) pixelBytes() int { return b.samples * b.sample.size }

// piece is the part of one block that a job copies into a window.
type piece struct {
	image.Rectangle
	origin      image.Point // of the block
	block, band int         // band is the block's first
}

func (b *blocks) read(w window) error {
	rows := b.size.Y
	if b.compression == uncompressed {
		rows = rawRows
	}
	var pieces []piece
	for row := w.Min.Y / b.size.Y; row*b.size.Y < w.Max.Y; row++ {
		for column := w.Min.X / b.size.X; column*b.size.X < w.Max.X; column++ {
			origin := image.Pt(column*b.size.X, row*b.size.Y)
			part := w.Intersect(image.Rectangle{Min: origin, Max: origin.Add(b.size)})
			for y := part.Min.Y; y < part.Max.Y; y += rows {
				area := image.Rect(part.Min.X, y, part.Max.X, min(y+rows, part.Max.Y))
				for band := 0; band < len(w.bands); band += b.samples {
					if b.samples > 1 || w.bands[band] != nil {
						pieces = append(pieces, piece{area, origin, (band/b.samples*b.down+row)*b.across + column, band})
					}
				}
			}
		}
	}
	return share(len(pieces), func(jobs iter.Seq[int]) error {
		r := blockReader{blocks: b}
		defer r.codecs.close()
		for job := range jobs {
			p := pieces[job]
			if err := r.copyPiece(w, p); err != nil {
				return fmt.Errorf("the pixels at column %d, row %d are damaged: %w", p.Min.X, p.Min.Y, err)
			}
		}
		return nil
	})
}

// blockReader holds one worker's buffers.
type blockReader struct {
	*blocks
	codecs       codecs
	bytes, spare []byte
}

func (r *blockReader) copyPiece(w window, p piece) error {
	switch {
	case r.counts[p.block] == 0:
		r.copySparse(w, p)
		return nil
	case r.compression == uncompressed:
		return r.copyRaw(w, p)
	}
	return r.copyCompressed(w, p)
}

// copySparse fills a block that was never written: with no data if the band has
// such a value and zeros if not, as GDAL does.
func (r *blockReader) copySparse(w window, p piece) {
	for band := p.band; band < min(p.band+r.samples, len(w.bands)); band++ {
		s := r.scalings[band]
		value := float32(s.offset)
		if s.declared {
			value = nan
		}
		for y := p.Min.Y; y < p.Max.Y && w.bands[band] != nil; y++ {
			fill(w.bands[band][w.offset(p.Min.X, y):][:p.Dx()], value)
		}
	}
}

func (r *blockReader) copyRaw(w window, p piece) error {
	length := p.Dx() * r.pixelBytes()
	start := int64(r.offsets[p.block]) + int64((p.Min.X-p.origin.X)*r.pixelBytes())
	batch := 1
	if r.pitch <= 2*int64(length) { // the gaps cost less than a system call a row
		batch = max(1, int(256<<10/r.pitch))
	}
	for y := p.Min.Y; y < p.Max.Y; y += batch {
		rows := min(batch, p.Max.Y-y)
		r.bytes = resize(r.bytes, int(int64(rows-1)*r.pitch)+length)
		if _, err := r.file.ReadAt(r.bytes, start+int64(y-p.origin.Y)*r.pitch); err != nil {
			return err
		}
		for i := range rows {
			r.store(w, p, y+i, r.restore(r.bytes[int64(i)*r.pitch:][:length]))
		}
	}
	return nil
}

// copyCompressed streams the block, so that its size does not matter.
func (r *blockReader) copyCompressed(w window, p piece) error {
	stream, err := r.codecs.open(r.compression, io.NewSectionReader(r.file, int64(r.offsets[p.block]), int64(r.counts[p.block])))
	if err != nil {
		return err
	}
	r.bytes = resize(r.bytes, int(r.pitch))
	for y := p.origin.Y; y < p.Max.Y; y++ {
		if _, err := io.ReadFull(stream, r.bytes); err != nil {
			return err
		}
		if y >= p.Min.Y {
			r.store(w, p, y, r.restore(r.bytes)[(p.Min.X-p.origin.X)*r.pixelBytes():])
		}
	}
	if r.compression == lzwCoded || r.compression == packBits {
		return nil
	}
	// The others check their sum at the end of the stream.
	_, err = io.Copy(io.Discard, io.LimitReader(stream, int64(p.origin.Y+r.size.Y-p.Max.Y)*r.pitch+1))
	return err
}

// restore turns a row as stored into plain little-endian samples.
func (r *blockReader) restore(row []byte) []byte {
	if r.predictor == floatPredictor {
		r.spare = resize(r.spare, len(row))
		undoFloatPredictor(r.spare, row, r.sample.size, r.samples)
		return r.spare
	}
	if r.bigEndian {
		swapBytes(row, r.sample.size)
	}
	if r.predictor == differencePredictor {
		undoDifferences(row, r.sample.size, r.samples)
	}
	return row
}

// store converts row y of a piece, which begins at row[0].
func (r *blockReader) store(w window, p piece, y int, row []byte) {
	for i := range min(r.samples, len(w.bands)-p.band) {
		if w.bands[p.band+i] == nil {
			continue
		}
		r.sample.convert(w.bands[p.band+i][w.offset(p.Min.X, y):][:p.Dx()], row[i*r.sample.size:], r.pixelBytes(), r.scalings[p.band+i])
	}
}

func fill(values []float32, v float32) {
	for done := copy(values, []float32{v}); done < len(values); {
		done += copy(values[done:], values[:min(done, 1024)])
	}
}
