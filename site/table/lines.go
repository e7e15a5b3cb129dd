package table

import (
	"fmt"
	"strconv"
	"strings"
)

// ListLines counts one or more lines of a table, and gives the first of them.
func ListLines(lines []int) string {
	const most = 12
	var numbers []string
	for _, line := range lines[:min(most, len(lines))] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	if len(lines) == 1 {
		return "1 row (line " + numbers[0] + ")"
	} else if len(lines) > most {
		numbers = append(numbers, fmt.Sprintf("and %d more", len(lines)-most))
	}
	return fmt.Sprintf("%d rows (lines %s)", len(lines), strings.Join(numbers, ", "))
}
