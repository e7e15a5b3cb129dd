package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// No optical sensor works below 100 nm or above 100 µm, so the size of a number
// with no unit tells the two apart.
const micronsBelow = 100

// R and SeaBASS put letters before a wavelength: X421.04, Rrs_443.
var wavelengthPattern = regexp.MustCompile(`^(?:(?:x|wl|nm|r|rrs|refl|reflectance|wavelength)[_ ]?(\d{3,4}(?:\.\d+)?)|(\d*[.,]?\d+(?:e[-+]?\d+)?))` +
	`[\s_]*[(\[]?(nm|nanomet(?:er|re)s?|[uµμ]m|microns?|micromet(?:er|re)s?)?[)\]]?$`)

// ParseWavelength reads a name such as "421.04", "421.04 nm" or "0.42 µm". It
// returns nanometres, or 0 for any other text, and whether the unit was stated.
func ParseWavelength(name string) (nm float64, stated bool) {
	match := wavelengthPattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(name)))
	if match == nil {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(match[1]+match[2], ",", ".", 1), 64)
	if err != nil {
		return 0, false
	}
	unit := match[3]
	if unit == "" && value < micronsBelow || unit != "" && unit[0] != 'n' {
		// Rounding makes 0.42104 µm the very number that 421.04 nm is.
		value = math.Round(value*1e9) / 1e6
	}
	return value, unit != ""
}
