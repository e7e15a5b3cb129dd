package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"slices"
)

// wanted describes the header that a reader is looking for.
type wanted struct {
	columns []string // stands for the header, if set
	matches func(columns []string) bool
	needs   string // says what matches looks for
	// rowNames admits a header of only numbers, after an empty cell.
	rowNames bool
	// fromWorkbook says that the text is what [workbook.text] made.
	fromWorkbook bool
}

// parseSheet finds the header and the separator together: they are the first
// line, and the way of splitting it, that give the wanted columns.
func parseSheet(path string, text []byte, want wanted) (*sheet, error) {
	s := &sheet{path: path, padded: want.fromWorkbook}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, s.fault(0, "is not a text table: save it as CSV (UTF-8) or .xlsx")
	}
	if bytes.IndexByte(text, '\n') < 0 { // Excel's "Macintosh" CSV
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; len(line) > maxLineBytes || number > maxRows {
			return nil, s.fault(number, "beyond the limit of %d lines, or of %d MB a line", maxRows, maxLineBytes>>20)
		}
	}
	if want.columns != nil {
		for _, name := range want.columns {
			s.columns = append(s.columns, tidy(name))
		}
		if !want.matches(s.columns) {
			return nil, s.fault(0, "the columns given, %s, must include %s", list(s.columns), want.needs)
		}
	}

	// A comma comes late because it may be a decimal mark, and a space last of all
	// because any title has those.
	passes := []string{"\t;|,", " "}
	if want.fromWorkbook {
		passes = []string{"\t"}
	}
	for _, separators := range passes {
		if s.findHeader(text, want, separators) {
			s.head = text[:len(text)-len(s.body)]
			return s, s.checkWidth()
		}
	}
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	switch {
	case len(first) == 0:
		return nil, s.fault(0, "the file is empty")
	case want.columns != nil:
		return nil, s.fault(0, "has no row of numbers for the columns %s; it begins %.60q", list(s.columns), first)
	}
	return nil, s.fault(0, "has no header with %s; it begins %.60q", want.needs, first)
}

// findHeader leaves the sheet at the first row, if it reports that it found one.
func (s *sheet) findHeader(text []byte, want wanted, separators string) bool {
	number := 0
	s.body, s.above = text, nil
	for line := range bytes.Lines(text) {
		if number++; number > maxTitleRows {
			break
		}
		for _, s.separator = range separators {
			cells, size := s.firstRow(s.body)
			switch {
			case s.separator == ' ' && (bytes.ContainsAny(line, "\t;|") || want.rowNames && bytes.Contains(line, []byte(","))):
			case want.matches(cells) && (!isData(cells) || want.rowNames && cells[0] == ""):
				if want.columns == nil {
					s.columns = cells
				}
				s.headerLine, s.body = number+bytes.Count(s.body[:size-1], []byte("\n")), s.body[size:]
				s.skipUnits()
				return true
			case want.columns != nil && s.isFirstRow(cells):
				s.headerLine = number - 1
				return true
			}
		}
		if s.body = s.body[len(line):]; len(bytes.TrimSpace(line)) > 0 {
			s.above = line
		}
	}
	return false
}

// firstRow returns the tidied cells of a text's first line, up to the last that is
// not empty, and how many bytes they took. A quoted cell may run over more lines.
func (s *sheet) firstRow(text []byte) (cells []string, size int) {
	if line, _, _ := bytes.Cut(text, []byte("\n")); len(bytes.TrimRight(line, "\r")) == 0 {
		return nil, 0
	}
	text = text[:min(len(text), maxLineBytes+1)]
	r := s.reader(text)
	cells, err := r.Read()
	if errors.Is(err, csv.ErrBareQuote) {
		r = s.reader(text[:r.InputOffset()])
		r.LazyQuotes = true
		cells, err = r.Read()
	}
	if err != nil {
		return nil, 0
	}
	if s.separator == ' ' && cells[0] == "#" {
		cells = cells[1:]
	}
	return tidyRow(cells), int(r.InputOffset())
}

// skipUnits passes over a row of units under the header, as ERDDAP and loggers write.
func (s *sheet) skipUnits() {
	cells, size := s.firstRow(s.body)
	if has(cells, unitKey) && !bytes.ContainsAny(s.body[:size], "0123456789") {
		s.units, s.headerLine, s.body = cells, s.headerLine+bytes.Count(s.body[:size], []byte("\n")), s.body[size:]
	}
}

// isFirstRow tells a row of a table with no header from a title such as "Survey,2021".
func (s *sheet) isFirstRow(cells []string) bool {
	values := 0
	for _, cell := range cells {
		if _, _, isAngle := parseAngle(cell); isAngle || isNumber(cell) {
			values++
		}
	}
	return values > 1 || values == 1 && len(cells) == len(s.columns) || len(cells) == len(s.columns) && hasTimes(s.columns) && slices.ContainsFunc(cells, isTime)
}

// isData reports whether cells hold no name, as a row of a table with no header.
func isData(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !isMissing(cell) && !isNumber(cell) })
}

func (s *sheet) checkWidth() error {
	if len(s.columns) > maxColumns {
		return s.fault(s.headerLine, "has %d columns; the limit is %d", len(s.columns), maxColumns)
	}
	return nil
}
