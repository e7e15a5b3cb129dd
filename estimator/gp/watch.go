package gp

// Watch keeps the posterior at a list of points up to date. After a new
// observation it redoes only the neighbourhoods that changed, at the price of
// holding one float32 per inducing point for each point watched.
type Watch struct {
	p       *Process
	points  []int
	patches []patch
	out     *Prediction
}

// Watch starts watching points.
func (p *Process) Watch(points []int) *Watch {
	return &Watch{p, points, p.patches(&p.root, points, everySlot(len(points))), p.newPrediction(len(points))}
}

// Predict returns what [Process.Predict] would, in storage that the next call
// reuses.
func (w *Watch) Predict() *Prediction {
	p := w.p
	p.weights.solve()
	l := p.local(0)
	for i := 0; i < len(w.patches); i++ {
		if old := w.patches[i]; old.leaf.halves != nil {
			parts := p.patches(old.leaf, w.points, old.slots)
			w.patches[i] = parts[0]
			w.patches = append(w.patches, parts[1:]...)
		}
		pa := &w.patches[i]
		if pa.strips == nil {
			pa.strips, pa.version = make([]strip, (len(pa.slots)+stripWidth-1)/stripWidth), -1
		}
		if pa.version != pa.leaf.version {
			pa.version = pa.leaf.version
			strips := pa.strips
			l.survey(pa, w.points, func(_ []int32, points []int) {
				l.evaluate(&strips[0], points)
				strips = strips[1:]
			})
		}
		for j := range pa.strips {
			l.complete(&pa.strips[j], pa.slots[j*stripWidth:min((j+1)*stripWidth, len(pa.slots))], w.out)
		}
	}
	return w.out
}
