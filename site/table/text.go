package table

import (
	"regexp"
	"strings"
)

// Where the comma is a decimal mark, a spreadsheet starts a new cell at a semicolon.
var laterFormula = regexp.MustCompile(`([;\t])([\s"]*[-=+@＝＋－＠])`)

// Text makes s safe as a CSV cell: if a spreadsheet would run it as a formula,
// an apostrophe goes before it. Quoting is left to encoding/csv.
func Text(s string) string {
	if s = laterFormula.ReplaceAllString(s, "$1'$2"); isFormula(s) {
		return "'" + s
	}
	return s
}

func isFormula(s string) bool {
	return strings.IndexAny(s, "\t\r\n") == 0 || strings.IndexAny(strings.TrimSpace(s), "=+-@＝＋－＠") == 0
}

// plain undoes the apostrophe that Text puts first.
func plain(s string) string {
	if rest, marked := strings.CutPrefix(s, "'"); marked && isFormula(rest) {
		return rest
	}
	return s
}
