package site

import (
	"slices"

	"reefnode/site/geo"
)

// Limits on what a site holds.
const (
	MaxCells   = 16 << 20  // of the grid, and of the chart
	MaxValues  = 256 << 20 // cells × prior bands
	MaxClasses = 64
	MaxLearned = 256 // features of a cell
)

// Site describes one survey area.
type Site struct {
	Name      string   `json:"name"`
	Synthetic bool     `json:"synthetic"` // generated, not observed
	Cropped   bool     `json:"cropped"`   // the prior was cut down to the depth raster and the boundary
	Inputs    []string `json:"inputs"`    // names of the files it was prepared from
	Grid      geo.Grid `json:"grid"`
	Classes   []string `json:"classes"`
	Prior     []Band   `json:"prior"`
	// Learned holds a patch encoder's features of each cell, on any scale. Classes
	// are mapped on them; without any, on terrain features derived from the rest.
	Learned []Band `json:"learned,omitempty"`

	// Command is the one that prepared it, if it is known.
	Command string `json:"command,omitempty"`

	// Notes are sentences on what was assumed of the inputs, or done to them.
	Notes []string `json:"notes,omitempty"`

	// Depth is each cell's mean depth in metres, or nil if none was given.
	Depth []float32 `json:"-"`
	// Mapped marks the cells that get an estimate: water that the prior covers.
	Mapped []bool `json:"-"`

	// Inside marks the cells within the boundary and clear of keep-outs, on a site
	// with no Chart to say so. It is nil if there are neither.
	Inside []bool `json:"-"`

	// Chart is nil when the site has no depth, so that nothing can be steered.
	Chart *Chart `json:"chart,omitempty"`
	// Spectral is nil when the site was prepared with no library or spectral models.
	Spectral *Spectral `json:"spectral,omitempty"`
	// Image is nil when the site was prepared without an image model.
	Image *Image `json:"image,omitempty"`
}

// Image is the classifier of photos.
type Image struct {
	Model []byte `json:"-"` // ONNX, whose metadata says how it is fed
	// CoverRMSE is its error for each of the site's classes.
	CoverRMSE []float64 `json:"cover_rmse"`
}

// Band is one prior layer on the site's grid.
type Band struct {
	Name       string    `json:"name"`
	Wavelength float64   `json:"wavelength_nm,omitempty"` // 0 if unknown or not optical
	Values     []float32 `json:"-"`                       // NaN where there is no data
}

// Spectral holds the models fitted to the spectral library.
type Spectral struct {
	Wavelengths []float64 `json:"wavelengths_nm"`
	// Peak and Dimmest are the greatest values of the library's brightest and
	// darkest spectra, which give the scale of a believable one.
	Peak    float32 `json:"peak"`
	Dimmest float32 `json:"dimmest"`
	Rows    int     `json:"library_rows"`
	// With no library, made-up spectra may have stood in for one: to set the
	// features' scale, so that nothing says what is unusual; and to fit the
	// decoder, so that its spectra are not worth showing.
	StandInScale   bool `json:"stand_in_scale,omitempty"`
	StandInDecoder bool `json:"stand_in_decoder,omitempty"`
	// Endmembers holds a typical spectrum for each class, or nil if unknown.
	Endmembers [][]float32 `json:"endmembers"`
	Models
	// Guess is each class's share of each cell as judged from the prior and
	// the library alone, or nil if their wavelengths do not allow it.
	Guess   [][]float32 `json:"-"`
	Guessed bool        `json:"guessed"`
	// Paper holds the baseline's models, fitted to min-max scaled spectra.
	// With no library it has no features.
	Paper Models `json:"paper"`
}

// Models are ONNX files that turn a spectrum into features and back, and
// features or the spectrum into cover. Each carries in its metadata how it is fed.
type Models struct {
	Features int `json:"features"`
	// CoverRMSE is the unmixer's error per class on library rows it never saw.
	CoverRMSE []float64 `json:"cover_rmse"`
	Encoder   []byte    `json:"-"`
	Decoder   []byte    `json:"-"`
	Unmixer   []byte    `json:"-"` // empty if Linear is set
	// Linear names the least-squares method that unmixes by the endmembers.
	Linear string `json:"linear,omitempty"`
	// Method says how the encoder and the unmixer were made, such as "pca + mlp".
	Method string `json:"method,omitempty"`
}

// Count returns how many cells of a mask are marked.
func Count(mask []bool) (n int) {
	for _, marked := range mask {
		if marked {
			n++
		}
	}
	return n
}

// MappedCells lists the mapped cells in ascending order.
func (s *Site) MappedCells() []int {
	cells := slices.Grow([]int(nil), Count(s.Mapped))
	for i, mapped := range s.Mapped {
		if mapped {
			cells = append(cells, i)
		}
	}
	return cells
}

// MappedCell returns the cell under p, and whether it is mapped.
func (s *Site) MappedCell(p geo.XY) (int, bool) {
	i, ok := s.Grid.Index(p)
	return i, ok && s.Mapped[i]
}
