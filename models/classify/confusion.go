package classify

import "gonum.org/v1/gonum/floats"

// Confusion has a row for each true class and a column for each predicted one.
type Confusion [][]float64

// NewConfusion returns an empty matrix.
func NewConfusion(classes int) Confusion {
	c := make(Confusion, classes)
	for i := range c {
		c[i] = make([]float64, classes)
	}
	return c
}

// Overlap counts one patch. What its true and predicted shares have in common
// goes on the diagonal, and each class's shortfall is split among those in
// excess. So a perfect prediction of a mixed patch is wholly right.
func (c Confusion) Overlap(truth, predicted []float32) {
	var excess float32
	for i, share := range truth {
		c[i][i] += float64(min(share, predicted[i]))
		excess += max(0, predicted[i]-share)
	}
	for i, share := range truth {
		for j := range truth {
			if short, over := share-predicted[i], predicted[j]-truth[j]; short > 0 && over > 0 {
				c[i][j] += float64(short * over / excess)
			}
		}
	}
}

// Add adds weight times another matrix.
func (c Confusion) Add(weight float64, other Confusion) {
	for i, row := range other {
		floats.AddScaled(c[i], weight, row)
	}
}

// Class returns one class's measures. Each is 0 where it is undefined.
func (c Confusion) Class(class int) (precision, recall, f1 float64) {
	hits := c[class][class]
	if hits == 0 {
		return 0, 0, 0
	}
	truly, called := floats.Sum(c[class]), 0.0
	for _, row := range c {
		called += row[class]
	}
	return hits / called, hits / truly, 2 * hits / (truly + called)
}

// MacroF1 is the mean F1 of the classes that truly occur.
func (c Confusion) MacroF1() float64 {
	sum, present := 0.0, 0
	for class, row := range c {
		if floats.Sum(row) > 0 {
			_, _, f1 := c.Class(class)
			sum, present = sum+f1, present+1
		}
	}
	return sum / float64(max(1, present))
}

// Accuracy is the share that lies on the diagonal.
func (c Confusion) Accuracy() float64 {
	right, all := 0.0, 1e-300
	for class, row := range c {
		right, all = right+row[class], all+floats.Sum(row)
	}
	return right / all
}
