package card

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// The keys of a card. Numbers and names are a JSON array, or separated by commas.
const (
	prefix = "reefnode."

	Role        = prefix + "role"           // encoder, decoder, unmixer, …
	Method      = prefix + "method"         // how it was made, such as pca
	Wavelengths = prefix + "wavelengths_nm" // of the spectra that it takes or gives
	Classes     = prefix + "classes"        // a name for each output
	// Scaling is done to a sample first; then it becomes (x − Mean)/SD.
	Scaling = prefix + "scaling"
	Mean    = prefix + "mean"
	SD      = prefix + "sd"
	// Takes is "spectra" or "features", for an unmixer whose width fits both.
	Takes = prefix + "takes"

	// Family is the same text on an encoder and on the models that take its features.
	Family = prefix + "family"

	// An encoder's outputs over its library, and the greatest values of that
	// library's darkest and brightest spectra.
	FeatureMean = prefix + "feature_mean"
	FeatureSD   = prefix + "feature_sd"
	Peaks       = prefix + "peaks"
	// An unmixer's error on held-out rows, and a typical spectrum, class by class.
	CoverRMSE  = prefix + "cover_rmse"
	Endmembers = prefix + "endmembers"

	// ReferenceInput is whole rows as the graph takes them, or the word [Ramp].
	ReferenceInput  = prefix + "reference_input"
	ReferenceOutput = prefix + "reference_output"
)

// Card holds the metadata whose keys begin with "reefnode.".
type Card map[string]string

func of(metadata map[string]string) Card {
	c := Card{}
	for key, value := range metadata {
		if strings.HasPrefix(key, prefix) {
			c[key] = strings.TrimSpace(value)
		}
	}
	return c
}

// List writes numbers or names as a card's value. Numbers must be finite.
func List[T float32 | float64 | string](values []T) string {
	if len(values) == 0 {
		return ""
	}
	text, _ := json.Marshal(values)
	return string(text)
}

// Numbers returns a key's numbers, or nil if it is absent.
func Numbers[T float32 | float64](c Card, key string) (values []T, err error) {
	// Rows may be nested, as NumPy's tolist leaves them.
	flat := strings.NewReplacer("[", "", "]", "").Replace(c[key])
	if strings.TrimSpace(flat) == "" {
		return nil, nil
	}
	for text := range strings.SplitSeq(flat, ",") {
		v, err := strconv.ParseFloat(strings.TrimSpace(text), reflect.TypeFor[T]().Bits())
		if err != nil || math.IsNaN(0*v) {
			return nil, fmt.Errorf("its %s, %.40q, is not a list of finite numbers", key, c[key])
		}
		values = append(values, T(v))
	}
	return values, nil
}

// Names returns a key's names, or nil if it is absent.
func (c Card) Names(key string) (names []string, err error) {
	switch text := c[key]; {
	case text == "":
	case text[0] != '[':
		for name := range strings.SplitSeq(text, ",") {
			names = append(names, strings.TrimSpace(name))
		}
	case json.Unmarshal([]byte(text), &names) != nil:
		return nil, fmt.Errorf("its %s, %.40q, is not a JSON list of names", key, text)
	}
	return names, nil
}

// add takes in what the user has stated, unless the model says otherwise.
func (c Card) add(stated Card) error {
	for _, key := range slices.Sorted(maps.Keys(stated)) {
		switch {
		case stated[key] == "":
		case c[key] == "" || key == ReferenceInput || key == ReferenceOutput:
			c[key] = stated[key]
		default:
			if err := disagreement(c, stated, key); err != nil {
				return err
			}
		}
	}
	return nil
}

// disagreement allows for letter case, and for numbers that were rounded.
func disagreement(has, stated Card, key string) error {
	x, errX := Numbers[float64](has, key)
	y, errY := Numbers[float64](stated, key)
	if errX != nil || errY != nil {
		p, errP := has.Names(key)
		q, errQ := stated.Names(key)
		if errP != nil || errQ != nil || !slices.EqualFunc(p, q, strings.EqualFold) {
			return fmt.Errorf("its %s is %.60s, not %.60s", key, has[key], stated[key])
		}
		return nil
	}
	if len(x) != len(y) {
		return fmt.Errorf("its %s has %d values, not %d", key, len(x), len(y))
	}
	for i := range x {
		if math.Abs(x[i]-y[i]) > 2e-4*math.Abs(x[i]) {
			return fmt.Errorf("its %s has %g, not %g", key, x[i], y[i])
		}
	}
	return nil
}
