package planner

// Focus is what an operator cares most about. Error in a cell or a class counts
// that many times over. Only the default planner heeds it.
type Focus struct {
	Cells   []float32 // by cell of the site's grid, or nil
	Classes []float32 // by class, or nil
}
