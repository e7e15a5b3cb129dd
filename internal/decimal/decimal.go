// Package decimal reads plain decimals such as 0.0421, which nearly every number
// in a spectrum's text is, far sooner than strconv does.
package decimal

// A float64 holds every integer of this many digits, and each of these powers,
// exactly; so one division rounds as strconv would.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Prefix reads up to 15 digits, and a point among them, from the start of text.
// It returns their value and how many bytes they took, or 0 if there is no digit.
func Prefix[T string | []byte](text T) (v float64, size int) {
	var whole int64
	digits, point := 0, -1
	for ; size < len(text); size++ {
		if c := text[size]; c-'0' <= 9 && digits < exactDigits {
			whole, digits = 10*whole+int64(c-'0'), digits+1
		} else if c == '.' && point < 0 {
			point = digits
		} else {
			break
		}
	}
	if digits == 0 {
		return 0, 0
	} else if point < 0 {
		point = digits
	}
	return float64(whole) / powersOfTen[digits-point], size
}
