package table

import "strings"

// Text makes s safe as a CSV cell: if a spreadsheet would run it as a formula,
// an apostrophe goes before it. Quoting is left to encoding/csv.
func Text(s string) string {
	if strings.IndexAny(s, "\t\r\n") == 0 || strings.IndexAny(strings.TrimSpace(s), "=+-@＝＋－＠") == 0 {
		return "'" + s
	}
	return s
}
