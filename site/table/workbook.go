package table

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"reefnode/internal/zipped"
)

// maxWorkbook is the most that a workbook's parts may unzip to.
const maxWorkbook = 256 << 20

// workbook is an .xlsx file.
type workbook struct {
	*zipped.Archive
	sheets  []worksheet
	strings []string
	dates   []bool // by style: it shows a number as a date or a time
	from04  bool   // days are counted from 1904, as on old Macs
}

type worksheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

// splitSheet parts "book.xlsx#Sheet 2" into the file and the sheet.
func splitSheet(name string) (file, sheet string) {
	if i := strings.Index(strings.ToLower(name), ".xlsx#"); i >= 0 {
		return name[:i+5], name[i+6:]
	}
	return name, ""
}

// File returns the file that a table's path names, without any sheet.
func File(path string) string {
	file, _ := splitSheet(path)
	return file
}

// findSheet is parseSheet for text or a workbook. In a workbook, just one of the
// visible sheets must have the header, unless the path names one.
func findSheet(name string, data []byte, want wanted) (*sheet, error) {
	if !zipped.Is(data) {
		return parseSheet(name, data, want)
	}
	file, chosen := splitSheet(name)
	book, err := openWorkbook(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	var found *sheet
	var names []string
	var failure error // of the largest sheet, which is the likeliest to be meant
	largest := -1
	for _, w := range book.sheets {
		if names = append(names, w.Name); chosen == "" && strings.HasSuffix(strings.ToLower(w.State), "hidden") || chosen != "" && !strings.EqualFold(chosen, w.Name) {
			continue
		}
		text, err := book.text(w.part)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if len(book.sheets) > 1 {
			name = file + "#" + list([]string{w.Name})
		}
		want.fromWorkbook = true
		switch s, err := parseSheet(name, text, want); {
		case err != nil && len(text) > largest:
			failure, largest = err, len(text)
		case err == nil && found != nil:
			return nil, fmt.Errorf("%s: more than one of its sheets has such a table: name one, as %q or %q", file, found.path, name)
		case err == nil:
			found = s
		}
	}
	if found != nil {
		return found, nil
	} else if failure == nil {
		failure = fmt.Errorf("%s: it has no sheet %q; it has %s", file, chosen, list(names))
	}
	return nil, failure
}

// A format shows a date if it has such a letter outside quotes and brackets.
var notFormatLetters = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|General`)

func openWorkbook(data []byte) (*workbook, error) {
	archive, err := zipped.Open(data, maxWorkbook)
	if err != nil {
		return nil, err
	}
	b := &workbook{Archive: archive}
	var index struct {
		Sheets   []worksheet `xml:"sheets>sheet"`
		Settings struct {
			From04 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
	}
	type numbered struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Formats []numbered `xml:"numFmts>numFmt"`
		Cells   []numbered `xml:"cellXfs>xf"`
	}
	parts := map[string]string{}
	var link struct {
		ID     string `xml:"Id,attr"`
		Target string `xml:"Target,attr"`
	}
	var shared richText
	err = cmp.Or(
		each(b, "xl/workbook.xml", "workbook", &index, func() error { return nil }),
		each(b, "xl/styles.xml", "styleSheet", &styles, func() error { return nil }),
		each(b, "xl/_rels/workbook.xml.rels", "Relationship", &link, func() error {
			parts[link.ID] = path.Join("xl", strings.TrimPrefix(link.Target, "/xl/"))
			return nil
		}),
		each(b, "xl/sharedStrings.xml", "si", &shared, func() error {
			if b.strings = append(b.strings, shared.String()); len(b.strings) > maxRows {
				return fmt.Errorf("beyond the limit of %d different texts in a workbook", maxRows)
			}
			return nil
		}),
	)
	if err != nil {
		return nil, err
	} else if index.Sheets == nil {
		return nil, errors.New("it is a zip archive but not an .xlsx workbook: save it as .xlsx or CSV")
	}
	b.sheets, b.from04 = index.Sheets, index.Settings.From04
	for i, w := range b.sheets {
		b.sheets[i].part = parts[w.ID]
	}
	custom := map[int]bool{}
	for _, f := range styles.Formats {
		custom[f.ID] = strings.ContainsAny(notFormatLetters.ReplaceAllString(f.Code, ""), "ydhsYDHS")
	}
	for _, c := range styles.Cells {
		b.dates = append(b.dates, custom[c.ID] || c.ID >= 14 && c.ID <= 22 || c.ID >= 45 && c.ID <= 47)
	}
	return b, nil
}
