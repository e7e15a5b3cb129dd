package geo

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
)

// A shape's kind is the last digit of its type: 15 and 25 are polygons with
// heights and measures, which follow the points.
const (
	shpPoint      = 1
	shpLine       = 3
	shpPolygon    = 5
	shpMultiPoint = 8
)

var (
	little      = binary.LittleEndian
	errShapeCut = errors.New("not a shapefile, or truncated")
)

// readShapefile takes the parts by their extensions. One that is absent is nil.
func readShapefile(part func(extension string) ([]byte, error)) (*drawing, error) {
	shp, shpErr := part(".shp")
	prj, prjErr := part(".prj")
	dbf, dbfErr := part(".dbf")
	if err := cmp.Or(shpErr, prjErr, dbfErr); err != nil {
		return nil, err
	}
	d := &drawing{system: System(asText(prj))}
	if err := d.addShapes(shp, dbf); err != nil || d.system != "" {
		return d, err
	}
	for _, s := range d.shapes {
		if lo, hi := Bounds(slices.Concat(s.rings...)); max(-lo.X, -lo.Y, hi.X, hi.Y) > 360 {
			return nil, errors.New("its coordinates are projected, and it has no .prj file to say how")
		}
	}
	d.notes = append(d.notes, "it has no .prj file, so it is taken to be in WGS 84 degrees.")
	return d, nil
}

func (d *drawing) addShapes(shp, dbf []byte) error {
	const fileCode, header = 9994, 100
	words := func(b []byte) int64 { return 2 * int64(binary.BigEndian.Uint32(b)) }
	if len(shp) < header || binary.BigEndian.Uint32(shp) != fileCode || words(shp[24:]) > int64(len(shp)) || words(shp[24:]) < header {
		return errShapeCut
	}
	for rest, number := shp[header:words(shp[24:])], 0; len(rest) > 0; number++ {
		if len(rest) < 12 || words(rest[4:]) < 4 || words(rest[4:]) > int64(len(rest)-8) {
			return errShapeCut
		}
		record := rest[8 : 8+words(rest[4:])]
		rest = rest[8+len(record):]
		kind := little.Uint32(record) % 10
		parts, err := shapeParts(kind, record[4:])
		if err != nil {
			return err
		}
		if len(d.shapes)+len(parts) > maxShapes {
			return errTooDetailed
		}
		switch name, deleted := attributes(dbf, number); {
		case deleted:
		case kind == shpPolygon:
			d.addRings(name, parts)
		default:
			d.addOpen(name, kind != shpLine, parts)
		}
	}
	return nil
}

// shapeParts reads a record's box, counts, the starts of its parts, and its points.
func shapeParts(kind uint32, b []byte) ([][]XY, error) {
	r, counts := bytes.NewReader(b), []uint32{0, 1}
	var box [4]float64
	var err error
	switch kind {
	case shpPoint:
	case shpMultiPoint:
		err = cmp.Or(binary.Read(r, little, &box), binary.Read(r, little, counts[1:]))
	case shpLine, shpPolygon:
		err = cmp.Or(binary.Read(r, little, &box), binary.Read(r, little, counts))
	default:
		return nil, nil
	}
	if b = b[len(b)-r.Len():]; err != nil || 4*int64(counts[0])+16*int64(counts[1]) > int64(len(b)) {
		return nil, errShapeCut
	}
	points := make([]XY, counts[1])
	for i := range points {
		at := b[4*int(counts[0])+16*i:]
		points[i] = XY{X: math.Float64frombits(little.Uint64(at)), Y: math.Float64frombits(little.Uint64(at[8:]))}
	}
	parts := make([][]XY, max(counts[0], 1))
	for i := len(parts) - 1; i > 0; i-- {
		start := little.Uint32(b[4*i:])
		if int64(start) > int64(len(points)) {
			return nil, errShapeCut
		}
		points, parts[i] = points[:start], points[start:]
	}
	parts[0] = points
	return slices.DeleteFunc(parts, func(part []XY) bool { return len(part) == 0 }), nil
}

// addRings tells holes by how deep they lie among the rings. The format says to
// go by their direction, but some programs write them all one way.
func (d *drawing) addRings(name string, rings [][]XY) {
	outlines, depth := make([]outline, len(rings)), make([]int, len(rings))
	for i := range rings {
		outlines[i] = outlineOf(rings[i : i+1])
	}
	for i, o := range outlines {
		for _, other := range outlines {
			if o.within(other) {
				depth[i]++
			}
		}
	}
	for i, outer := range outlines {
		if depth[i]%2 == 1 {
			continue
		}
		polygon := [][]XY{rings[i]}
		for j, hole := range outlines {
			if depth[j] > depth[i] && depth[j]%2 == 1 && hole.within(outer) {
				polygon = append(polygon, rings[j])
			}
		}
		d.add(name, false, polygon...)
	}
}

// attributes returns the naming fields of a row of a dBASE table, if it has them.
func attributes(dbf []byte, row int) (name string, deleted bool) {
	const descriptor = 32
	if len(dbf) < descriptor {
		return "", false
	}
	first, size := int(little.Uint16(dbf[8:])), int(little.Uint16(dbf[10:]))
	if size == 0 || row >= (len(dbf)-first)/size {
		return "", false
	}
	record, at := dbf[first+row*size:][:size], 1
	for field := descriptor; field+descriptor <= first; field += descriptor {
		key, _, _ := strings.Cut(string(dbf[field:field+11]), "\x00")
		end := min(at+int(dbf[field+16]), size)
		if namingKey.MatchString(key) {
			name += strings.TrimSpace(string(record[at:end])) + " "
		}
		at = end
	}
	return name, record[0] == '*'
}
