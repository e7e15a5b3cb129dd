package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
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
	head       []byte     // all the text above the body
	units      []string   // the row under the header that has them, if any
	body       []byte     // the text after the header
	marks      [2]markUse // point, comma
}

// row is one line of data, with a tidied cell for every column.
type row struct {
	line  int
	cells []string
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
	var text bytes.Buffer
	if info, err := file.Stat(); err == nil && info.Size() > maxBytes {
		return nil, tooLarge
	} else if err == nil {
		text.Grow(int(info.Size()) + bytes.MinRead)
	}
	input := &io.LimitedReader{R: file, N: maxBytes + 1} // a pipe has no size
	if _, err := text.ReadFrom(transform.NewReader(bufio.NewReaderSize(input, 64<<10), unicode.BOMOverride(transform.Nop))); err != nil {
		return nil, whole.Blame(path, err)
	}
	if input.N == 0 {
		return nil, tooLarge
	}
	return text.Bytes(), nil
}

func (s *sheet) reader(text []byte) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = s.separator, -1, true
	r.TrimLeadingSpace = s.separator != '\t'
	return r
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
	if visible := func(c byte) bool { return c > ' ' && c < utf8.RuneSelf }; cell == "" || visible(cell[0]) && visible(cell[len(cell)-1]) {
		return cell
	}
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
	return strings.Join(strings.Fields(norm.NFC.String(plain(text))), " "), nil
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
