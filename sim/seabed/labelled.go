package seabed

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"reefnode/internal/vec"
	"reefnode/internal/whole"
	"reefnode/site/table"
)

// PointsFile is the table that [Painter.WriteLabelled] writes among its photos.
const PointsFile = "points.csv"

// WriteLabelled writes photos of random cover, which owe nothing to any site's
// truth, and 50 points in each, laid out as CoralNet exports them.
func (p *Painter) WriteLabelled(dir string, count int, seed uint64) error {
	rng := rand.New(rand.NewPCG(seed, 0x6c61626c))
	rows := [][]string{{"Name", "Row", "Column", "Label"}}
	return whole.Folder(dir, func(scratch string) error {
		for i := range count {
			cover, sum := make([]float32, len(p.classes)), float32(0)
			for class := range cover {
				cover[class] = float32(math.Pow(rng.ExpFloat64(), 2))
				sum += cover[class]
			}
			vec.Affine(cover, cover, 1/sum, 0)
			name, photo := fmt.Sprintf("synthetic-%03d.jpg", i+1), p.Draw(cover, 1+7*rng.Float64(), rng)
			if err := os.WriteFile(filepath.Join(scratch, name), JPEG(photo.RGBA), 0o666); err != nil {
				return whole.Blame(dir, err)
			}
			for range 50 {
				at := rng.IntN(len(photo.Class))
				rows = append(rows, []string{name, strconv.Itoa(at / Width), strconv.Itoa(at % Width), table.Text(p.classes[photo.Class[at]])})
			}
		}
		return whole.File(filepath.Join(scratch, PointsFile), func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
	})
}
