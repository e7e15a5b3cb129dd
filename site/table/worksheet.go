package table

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// richText is plain, or in runs of several styles.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return t.Plain + strings.Join(t.Runs, "") }

// cell is an element c.
type cell struct {
	Place   string   `xml:"r,attr"` // such as B7; the next one if empty
	Kind    string   `xml:"t,attr"`
	Style   int      `xml:"s,attr"`
	Value   string   `xml:"v"`
	Formula *string  `xml:"f"`
	Inline  richText `xml:"is"`
}

var cellText = strings.NewReplacer(`"`, `""`, "\n", " ", "\r", " ", "\t", " ", "\x00", " ")

// text returns a sheet as tab-separated values, with each row on the line of its number.
func (b *workbook) text(part string) ([]byte, error) {
	var text bytes.Buffer
	line, row, column, tabs := 1, 0, 0, 0
	err := b.tokens(part, func(decoder *xml.Decoder, start xml.StartElement) error {
		switch start.Name.Local {
		case "row":
			row, column = row+1, 0
			for _, a := range start.Attr {
				if n, err := strconv.Atoi(a.Value); a.Name.Local == "r" && err == nil {
					row = n
				}
			}
		case "c":
			var c cell
			if err := decoder.DecodeElement(&c, &start); err != nil {
				return damaged(err)
			}
			column = cmp.Or(columnNumber(c.Place), column+1)
			value := b.value(c)
			if value == "" {
				return nil
			}
			if row > maxRows || column > maxColumns || text.Len()+len(value) > maxBytes/4 {
				return fmt.Errorf("beyond the limit of %d rows, %d columns or %d MB of text in a sheet", maxRows, maxColumns, maxBytes>>22)
			}
			if row > line {
				text.WriteString(strings.Repeat("\n", row-line))
				line, tabs = row, 0
			} else if row < line || column <= tabs+1 && text.Len() > 0 {
				return fmt.Errorf("the workbook is damaged: row %d is out of order", row)
			}
			text.WriteString(strings.Repeat("\t", column-1-tabs) + `"` + cellText.Replace(value) + `"`)
			tabs = column - 1
		}
		return nil
	})
	return append(text.Bytes(), '\n'), err
}

// columnNumber gives 28 for AB7.
func columnNumber(place string) (n int) {
	for _, letter := range place {
		if letter >= 'A' && letter <= 'Z' && n <= maxColumns {
			n = 26*n + int(letter-'A') + 1
		}
	}
	return n
}

// value is what a cell holds, not what it shows: numbers have every digit, and
// dates are written year first.
func (b *workbook) value(c cell) string {
	switch c.Kind {
	case "s":
		if i, err := strconv.Atoi(c.Value); err == nil && i >= 0 && i < len(b.strings) {
			return b.strings[i]
		}
		return "#REF!"
	case "inlineStr":
		return c.Inline.String()
	case "", "n":
		days, err := strconv.ParseFloat(c.Value, 64)
		switch {
		case c.Value == "" && c.Formula != nil: // no spreadsheet has worked it out yet
			return "=" + *c.Formula
		case err != nil:
		case c.Style >= 0 && c.Style < len(b.dates) && b.dates[c.Style] && days >= 0 && days < 1e5:
			return b.date(days)
		default:
			return strconv.FormatFloat(days, 'g', 15, 64) // as a spreadsheet shows it, at the most
		}
	}
	return c.Value
}

func (b *workbook) date(days float64) string {
	epoch, layout := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC), "2006-01-02 15:04:05.999"
	if b.from04 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	if days < 1 {
		layout = "15:04:05.999"
	} else if days == math.Floor(days) {
		layout = time.DateOnly
	}
	return epoch.Add(time.Duration(math.Round(days*864e5)) * time.Millisecond).Format(layout)
}
