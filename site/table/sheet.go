package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"reefnode/internal/whole"
)

// Limits on a table.
const (
	maxBytes     = 256 << 20
	maxRows      = 2_000_000
	maxLineBytes = 1 << 20
	maxColumns   = 16384
	maxValues    = 64 << 20 // rows × wavelengths or classes
	maxTitleRows = 100
)

// sheet is a table whose header has been found.
type sheet struct {
	padded     bool // rows stop at their last value, as a workbook's do
	ragged     bool // a row of the wrong length is visited with no cells, not refused
	path       string
	columns    []string // tidied names
	headerLine int      // 0 if the caller named the columns
	separator  rune
	above      []byte     // the last line of text above the body, if the caller named the columns
	body       []byte     // the text after the header
	marks      [2]markUse // point, comma
}

// row is one line of data, with a tidied cell for every column.
type row struct {
	line  int
	cells []string
}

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

func readSheet(path string, want wanted) (*sheet, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return findSheet(path, text, want)
}

func readText(path string) ([]byte, error) {
	path = File(path)
	file, err := os.Open(path)
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	defer file.Close()
	tooLarge := fmt.Errorf("%s: beyond the limit of %d MB for a table", path, maxBytes>>20)
	if info, err := file.Stat(); err == nil && info.Size() > maxBytes {
		return nil, tooLarge
	}
	input := &io.LimitedReader{R: file, N: maxBytes + 1} // a pipe has no size
	text, err := io.ReadAll(transform.NewReader(input, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, whole.Blame(path, err)
	}
	if input.N == 0 {
		return nil, tooLarge
	}
	return text, nil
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

func (s *sheet) findHeader(text []byte, want wanted, separators string) bool {
	number := 0
	s.body, s.above = text, nil
	for line := range bytes.Lines(text) {
		if number++; number > maxTitleRows {
			break
		}
		for _, s.separator = range separators {
			cells := s.split(line)
			switch {
			case s.separator == ' ' && (bytes.ContainsAny(line, "\t;|") || want.rowNames && bytes.Contains(line, []byte(","))):
			case want.matches(cells) && (!isData(cells) || want.rowNames && cells[0] == ""):
				if want.columns == nil {
					s.columns = cells
				}
				s.headerLine, s.body = number, s.body[len(line):]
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

func (s *sheet) reader(text []byte) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = s.separator, -1, true
	r.TrimLeadingSpace = s.separator != '\t'
	return r
}

// split returns a line's tidied cells up to the last that is not empty.
func (s *sheet) split(line []byte) []string {
	r := s.reader(line)
	cells, err := r.Read()
	if errors.Is(err, csv.ErrBareQuote) {
		r = s.reader(line)
		r.LazyQuotes = true
		cells, err = r.Read()
	}
	if err != nil {
		return nil
	}
	return tidyRow(cells)
}

func tidyRow(cells []string) []string {
	used := 0
	for i := range cells {
		if cells[i] = tidy(cells[i]); cells[i] != "" {
			used = i + 1
		}
	}
	return cells[:used]
}

// tidy trims spaces, invisible ones included.
func tidy(cell string) string {
	return strings.TrimSpace(strings.Trim(strings.TrimSpace(cell), "\u200b\ufeff"))
}

// each calls visit for every row that is not empty; visit keeps width values of it.
func (s *sheet) each(width int, visit func(row) error) error {
	r, rows := s.reader(s.body), 0
	for {
		from := r.InputOffset()
		record, err := r.Read()
		var syntax *csv.ParseError
		line := 0
		switch {
		case errors.As(err, &syntax) && errors.Is(err, csv.ErrBareQuote):
			// The mark of seconds or of inches. Only this row is read so loosely.
			loose := s.reader(s.body[from:r.InputOffset()])
			loose.LazyQuotes = true
			record, _ = loose.Read()
			line = syntax.StartLine
		case errors.As(err, &syntax):
			return s.fault(s.headerLine+syntax.StartLine, "%v", syntax.Err)
		case err != nil && rows == 0:
			return s.fault(0, "has a header but no rows")
		case err != nil:
			return nil //nolint:nilerr // text in memory can only end
		default:
			line, _ = r.FieldPos(0)
		}
		line += s.headerLine
		used := len(tidyRow(record))
		if used == 0 {
			continue
		}
		if s.padded && len(record) < len(s.columns) {
			record = append(record, make([]string, len(s.columns)-len(record))...)
		}
		if used > len(s.columns) || len(record) < len(s.columns) {
			// A short row that the file stops in means that the rest is gone.
			cut := int(r.InputOffset()) == len(s.body) && s.body[len(s.body)-1] != '\n'
			if cut || !s.ragged {
				return s.fault(line, "has %d cells for %d columns", max(used, min(len(record), len(s.columns))), len(s.columns))
			}
			record = nil
		}
		if rows++; rows*width > maxValues {
			return s.fault(line, "beyond the limit of %d values in a table", maxValues)
		}
		if err := visit(row{line, record}); err != nil {
			return err
		}
	}
}

// name checks text that is kept as the name of a class.
func (s *sheet) name(line int, text string) (string, error) {
	if !utf8.ValidString(text) {
		return "", s.fault(line, "%.40q is not UTF-8: save the file as CSV (UTF-8)", text)
	}
	return strings.Join(strings.Fields(norm.NFC.String(text)), " "), nil
}

// fault makes an error about a line, or about the whole file if line is 0.
func (s *sheet) fault(line int, format string, args ...any) error {
	place := s.path
	if s.padded && line > 0 {
		place = fmt.Sprintf("%s: row %d", s.path, line)
	} else if line > 0 {
		place = fmt.Sprintf("%s: line %d", s.path, line)
	}
	return fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...))
}

// list joins names for a message.
func list(names []string) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(strings.Join(names, ", ")), " "))
}
