package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"io"

	"github.com/klauspost/compress/zlib"
)

// WritePNG saves one of this package's pictures, whose pixels are opaque or clear.
// It is several times as fast as image/png, which tries five filters on each row.
func WritePNG(w io.Writer, img image.Image) error {
	const indexed, withAlpha = 3, 6           // PNG's colour types
	const asIs, lessLeft, lessAbove = 0, 1, 2 // and filters
	file := []byte("\x89PNG\r\n\x1a\n")
	chunk := func(name string, data []byte) {
		body := append([]byte(name), data...)
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(data))), body...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(body))
	}
	size := img.Bounds().Size()
	header := binary.BigEndian.AppendUint64(nil, uint64(size.X)<<32|uint64(size.Y))
	var pixels []byte
	var stride, length int
	switch img := img.(type) {
	case *image.RGBA:
		chunk("IHDR", append(header, 8, withAlpha, 0, 0, 0))
		pixels, stride, length = img.Pix, img.Stride, 4*size.X
	case *image.Paletted:
		chunk("IHDR", append(header, 8, indexed, 0, 0, 0))
		var colours, alphas []byte
		for _, entry := range img.Palette {
			c := color.NRGBAModel.Convert(entry).(color.NRGBA)
			colours, alphas = append(colours, c.R, c.G, c.B), append(alphas, c.A)
		}
		chunk("PLTE", colours)
		chunk("tRNS", alphas)
		pixels, stride, length = img.Pix, img.Stride, size.X
	default:
		return fmt.Errorf("cannot write a %T", img)
	}

	var packed bytes.Buffer
	z, err := zlib.NewWriterLevel(&packed, 2)
	line, above := make([]byte, 1+length), make([]byte, length)
	for y := 0; y < size.Y && err == nil; y++ {
		row := pixels[y*stride:][:length]
		switch {
		case bytes.Equal(row, above): // as an enlarged picture's often are
			line[0] = lessAbove
			clear(line[1:])
		case length == size.X: // a palette's indices are not quantities
			line[0] = asIs
			copy(line[1:], row)
		default:
			line[0] = lessLeft
			subtractLeft(line[1:], row)
		}
		_, err = z.Write(line)
		above = row
	}
	if err := errors.Join(err, z.Close()); err != nil {
		return err
	}
	chunk("IDAT", packed.Bytes())
	chunk("IEND", nil)
	_, err = w.Write(file)
	return err
}

// subtractLeft takes from each pixel the one before it, four channels at once:
// with their top bits set aside, none borrows from the next.
func subtractLeft(dst, row []byte) {
	const tops = 0x80808080
	var left uint32
	for i := 0; i+4 <= len(row); i += 4 {
		pixel := binary.LittleEndian.Uint32(row[i : i+4])
		binary.LittleEndian.PutUint32(dst[i:i+4], ((pixel|tops)-left&^tops)^(pixel^^left)&tops)
		left = pixel
	}
}
