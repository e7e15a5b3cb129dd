package table

import (
	"regexp"
	"strconv"
)

var lineEnd = regexp.MustCompile(`[ \t]*(\r\n?|\n)`)

// ReadCPCe reads a file of Coral Point Count with Excel extensions:
//
//	"codes.txt","C:\dive\photo.jpg",WIDTH,HEIGHT,…
//	four lines, the corners of the counted area
//	N
//	N lines of X,Y, in the units of WIDTH and HEIGHT
//	N lines of "1","CODE","Notes","NOTE"
//
// It leaves out points that have no code.
func ReadCPCe(path string) ([]Point, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return parseCPCe(path, text)
}

func parseCPCe(path string, text []byte) ([]Point, error) {
	s := &sheet{path: path, separator: ','}
	r := s.reader(lineEnd.ReplaceAll(text, []byte("\n")))
	r.ReuseRecord, r.LazyQuotes = false, true
	line := 0
	next := func(least int, what string) ([]string, error) {
		cells, err := r.Read()
		if err != nil {
			return nil, s.fault(0, "it ends before %s, so it is not a whole CPCe file", what)
		}
		if line, _ = r.FieldPos(0); len(cells) < least {
			return nil, s.fault(line, "expected %s, as in a CPCe file", what)
		}
		tidyRow(cells)
		return cells, nil
	}
	head, err := next(4, "the photo's name and size")
	if err != nil {
		return nil, err
	}
	width, _ := parseNumber(head[2])
	height, _ := parseNumber(head[3])
	var cells []string
	for i := 0; i < 5 && err == nil; i++ {
		cells, err = next(1, "the number of points")
	}
	if err != nil {
		return nil, err
	}
	count, err := strconv.Atoi(cells[0])
	if err != nil || count < 0 || count > len(text) || !(width > 0 && height > 0) {
		return nil, s.fault(0, "it does not give a photo's size and a number of points, as a CPCe file does")
	}
	var all, coded []Point
	for range count {
		if cells, err = next(2, "a point's position"); err != nil {
			return nil, err
		}
		x, xOK := parseNumber(cells[0])
		y, yOK := parseNumber(cells[1])
		if !xOK || !yOK || len(cells) > 2 || min(x, y) < 0 || x > width || y > height {
			return nil, s.fault(line, "%s is not a point within the photo", list(cells))
		}
		all = append(all, Point{Photo: head[1], X: x / width, Y: y / height})
	}
	for _, p := range all {
		if cells, err = next(4, "a point's code"); err != nil {
			return nil, err
		}
		if p.Label, err = s.name(line, cells[1]); err != nil {
			return nil, err
		} else if p.Line = line; p.Label != "" {
			coded = append(coded, p)
		}
	}
	return coded, nil
}
