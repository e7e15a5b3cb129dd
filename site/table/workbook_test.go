package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"reefnode/internal/need"
)

// bookOf makes a workbook with a sheet for each text of rows, named 0, 1 and so on.
func bookOf(sheets ...string) []byte {
	parts := map[string]string{
		"xl/sharedStrings.xml": `<sst><si><t>lat</t></si><si><r><t>hard </t></r><r><t>coral</t></r><rPh><t>x</t></rPh></si></sst>`,
	}
	var index, links string
	for i, rows := range sheets {
		index += fmt.Sprintf(`<sheet name="%d" r:id="r%[1]d"/>`, i)
		links += fmt.Sprintf(`<Relationship Id="r%d" Target="worksheets/%[1]d.xml"/>`, i)
		parts[fmt.Sprintf("xl/worksheets/%d.xml", i)] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
	}
	parts["xl/workbook.xml"], parts["xl/_rels/workbook.xml.rels"] = "<workbook><sheets>"+index+"</sheets></workbook>", "<R>"+links+"</R>"
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for name, text := range parts {
		member, _ := w.Create(name)
		_, _ = member.Write([]byte(text))
	}
	_ = w.Close()
	return b.Bytes()
}

const labelRows = `<row r="3"><c r="B3" t="s"><v>0</v></c><c t="inlineStr"><is><t>lon</t></is></c><c t="str"><v>label</v></c><c r="F3" t="str"><v>notes</v></c></row>` +
	`<row><c r="B4"><v>-14.679999999999999</v></c><c><v>145.45</v></c><c t="str"><v>sand</v></c></row>` +
	`<row r="7"><c r="B7"><v>-14.69</v></c><c><f>1+1</f><v>145.46</v></c><c t="s"><v>1</v></c></row>`

func TestWorkbooks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "book.xlsx")
	for _, c := range []struct {
		book        []byte
		sheet, want string
	}{
		{bookOf("", labelRows), "", labelsResult},
		{bookOf(labelRows, labelRows), "#1", labelsResult},
		{bookOf(labelRows, labelRows), "", "more than one of its sheets"},
		{bookOf(labelRows), "#data", `no sheet "data"; it has 0`},
		{bookOf(swap(labelRows, "<v>145.46</v>", "")), "", `row 7: column "lon" holds "=1+1"`},
		{bookOf(swap(labelRows, `r="7"`, `r="99999999"`)), "", "limit"},
		{bookOf(strings.Repeat(" ", 9<<20)), "", "expands beyond"},
		{bookOf(labelRows)[:300], "", "truncated"},
		{bookOf(), "", "not an .xlsx workbook"},
	} {
		if err := os.WriteFile(path, c.book, 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := asLabels(path+c.sheet, Options{}); !strings.Contains(fmt.Sprint(got, err), c.want) {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
	}
}

func TestWorkbookThatGDALWrote(t *testing.T) {
	source, path := save(t, "date,time,label\n2026-03-18,22:00:02,sand\n"), filepath.Join(t.TempDir(), "book.xlsx")
	if out, err := exec.Command(need.Program(t, "ogr2ogr"), "-oo", "AUTODETECT_TYPE=YES", path, source).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v", out, err)
	}
	if got, err := asLabels(path, Options{Placer: tow(t)}); got != "[-14.688480,145.459000] [] [sand] [[1]]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzWorksheet(f *testing.F) {
	f.Add(labelRows)
	f.Fuzz(func(t *testing.T, rows string) {
		s, err := findSheet("t.xlsx", bookOf(rows), Options{}.header())
		if err == nil {
			_, err = s.labels(Options{})
		}
		if err != nil && (!strings.HasPrefix(err.Error(), "t.xlsx: ") || strings.Contains(err.Error(), "\n")) {
			t.Errorf("error %q is not one line naming the file", err)
		}
	})
}
