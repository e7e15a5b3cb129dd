package raster

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
)

// Limits on one strip or tile, once decompressed.
const (
	maxRowBytes   = 64 << 20
	maxBlockBytes = 4 << 30
)

// Values of TIFF's PhotometricInterpretation tag; those above palette are colour
// spaces that need converting.
const (
	blackIsZero = 1
	palette     = 3
)

func (f *File) openTIFF(file *io.SectionReader) (*blocks, error) {
	images, err := readDirectories(file)
	if err != nil {
		return nil, err
	}
	d := images[0]
	f.Format = "GeoTIFF"
	if err := f.setSize(d.first(tagWidth, 0), d.first(tagHeight, 0), d.first(tagSamples, 1)); err != nil {
		return nil, cmp.Or(d.err, err)
	}
	// Every image's extent is checked before anything is left to GDAL.
	masked := false
	for _, other := range images[1:] {
		other.extents()
		masked = masked || other.first(tagSubfileType, 0)&4 != 0
	}
	b, err := f.tiffBlocks(d)
	if err == nil {
		err = cmp.Or(f.readGeoTags(d), f.readGDALTags(d, b.scalings))
	}
	if err == nil && masked {
		err = needsGDAL("a mask band")
	}
	return b, cmp.Or(d.err, err)
}

// extents returns where the strips or tiles are, failing if any is cut off.
func (d directory) extents() (offsets, counts []uint64) {
	if d.entries[tagTileOffsets] != nil {
		offsets, counts = d.integers(tagTileOffsets), d.integers(tagTileCounts)
	} else {
		offsets, counts = d.integers(tagStripOffsets), d.integers(tagStripCounts)
	}
	for i := min(len(offsets), len(counts)) - 1; i >= 0; i-- {
		d.holds(offsets[i], counts[i])
	}
	return offsets, counts
}

func (f *File) tiffBlocks(d directory) (*blocks, error) {
	b := &blocks{
		file:        d.file,
		samples:     len(f.Bands),
		bigEndian:   d.order == binary.BigEndian,
		compression: int(d.first(tagCompression, uncompressed)),
		scalings:    unscaled(len(f.Bands)),
	}
	b.offsets, b.counts = d.extents()
	if err := b.setEncoding(d); err != nil {
		return nil, err
	}
	if d.first(tagPlanar, 1) == 2 {
		b.samples = 1
	}
	width := d.first(tagTileWidth, uint64(f.Width))
	height := d.first(tagTileHeight, min(d.first(tagRowsPerStrip, maxSide), uint64(f.Height)))
	pitch := width * uint64(b.pixelBytes())
	if width == 0 || height == 0 || width > maxSide || height > maxSide || pitch > maxRowBytes ||
		b.compression != uncompressed && pitch*height > maxBlockBytes {
		return nil, fmt.Errorf("blocks of %d x %d pixels are empty or beyond the limit of %d MB a row and %d GB a block",
			width, height, maxRowBytes>>20, maxBlockBytes>>30)
	}
	b.size, b.pitch = image.Pt(int(width), int(height)), int64(pitch)
	b.across, b.down = ceilDiv(f.Width, b.size.X), ceilDiv(f.Height, b.size.Y)
	want := b.across * b.down * (len(f.Bands) / b.samples)
	if listed := min(len(b.offsets), len(b.counts)); listed < want {
		return nil, fmt.Errorf("damaged: it lists %d of its %d blocks", listed, want)
	}
	for i, count := range b.counts[:want] {
		rows := min(b.size.Y, f.Height-i/b.across%b.down*b.size.Y)
		if b.compression == uncompressed && count != 0 && count < uint64(rows)*pitch {
			return nil, fmt.Errorf("damaged: block %d has %d of its %d bytes", i, count, uint64(rows)*pitch)
		}
	}
	return b, nil
}

// setEncoding reads how samples are stored.
func (b *blocks) setEncoding(d directory) error {
	bits, kind := d.first(tagBits, 1), d.first(tagSampleFormat, unsigned)
	b.sample = sampleType{kind: int(kind), size: int(bits / 8)}
	switch b.compression {
	case uncompressed, packBits: // these ignore the Predictor tag
		b.predictor = noPredictor
	case lzwCoded, deflated, oldDeflated, zstandard:
		b.predictor = int(d.first(tagPredictor, noPredictor))
	default:
		return needsGDAL(fmt.Sprintf("TIFF compression %d", b.compression))
	}
	switch {
	case kind == 5 || kind == 6:
		return errComplex
	case kind < unsigned || kind > floating || !slices.Contains([]uint64{8, 16, 32, 64}, bits) || kind == floating && bits == 8 ||
		len(slices.Compact(d.integers(tagBits))) > 1 || d.first(tagFillOrder, 1) != 1:
		return needsGDAL(fmt.Sprintf("this packing of %d-bit samples", bits))
	case b.predictor < noPredictor || b.predictor > floatPredictor:
		return needsGDAL(fmt.Sprintf("TIFF predictor %d", b.predictor))
	case d.first(tagPhotometric, blackIsZero) > palette:
		return needsGDAL("a colour space other than RGB")
	case slices.ContainsFunc(d.integers(tagExtraSamples), func(meaning uint64) bool { return meaning != 0 }):
		return needsGDAL("an alpha band")
	}
	return nil
}

var errComplex = errors.New("holds complex numbers, which are not reflectance or depth")
