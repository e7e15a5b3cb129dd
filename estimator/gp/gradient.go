package gp

import "reefnode/internal/vec"

// By the logarithm of a term's amplitude, ∂k is twice the term. A Matérn term's
// (1 + r)·e⁻ʳ changes by −½e⁻ʳ for each unit of r², of which each input has its part.
func (k *Additive) slopes(e *evidence) []float64 {
	w, pull := &e.pairs, &e.pull
	n, d := len(w.a), w.in.Features()
	slopes := make([]float64, 7+len(k.Relevance))
	offset, linear, look, lookLength, place, placeLength := &slopes[0], &slopes[1], &slopes[2], &slopes[3], &slopes[4], &slopes[5]

	// matern returns Σ pull∘M, and leaves r in squares and pull∘e⁻ʳ in damped.
	damped, linears, looks := &e.k, &e.t, &e.a
	matern := func() (sum float64) {
		r := w.squares.data
		vec.Sqrt(r, r)
		linears.scaled(&w.squares, -1)
		vec.Exp(linears.data, linears.data)
		damped.zero(n, n)
		vec.MulAdd(damped.data, pull.data, linears.data)
		for i := range n {
			sum += float64(vec.Dot(pull.row(i), linears.row(i)) + vec.Dot(damped.row(i), w.squares.row(i)))
		}
		return sum
	}
	w.squares.zero(n, n)
	w.addPlaceDistances(3 / (k.PlaceLength * k.PlaceLength))
	*place = 2 * k.Place * k.Place * matern()
	for i := range n {
		once := linears.row(i)
		clear(once)
		vec.MulAdd(once, damped.row(i), w.squares.row(i))
		*placeLength += k.Place * k.Place * float64(vec.Dot(once, w.squares.row(i)))
	}

	scale := 3 / (k.LookLength * k.LookLength)
	w.weigh(k.Relevance)
	w.lookDistances(scale)
	*look = 2 * k.Look * k.Look * matern()
	// Column d of the looks is all ones, so there these hold each row's sum.
	linears.product(pull, &w.left)
	looks.product(damped, &w.left)
	for i := range n {
		*offset += 2 * k.Offset * k.Offset * float64(linears.row(i)[d])
		for j, u := range w.left.row(i)[:d] {
			dot := 2 * k.Linear * k.Linear * float64(u*linears.row(i)[j])
			apart := 2 * k.Look * k.Look * scale * float64(u) * (float64(u)*float64(looks.row(i)[d]) - float64(looks.row(i)[j]))
			*linear, *lookLength = *linear+dot, *lookLength+apart
			slopes[7+min(j, len(k.Relevance)-1)] += dot - apart
		}
	}
	return slopes
}

// By the logarithm of the signal ∂k = 2k, and of a length, k·distance²/length².
func (k *Product) slopes(e *evidence) []float64 {
	w, pull, cov := &e.pairs, &e.pull, &e.k
	var signal, place, look float64
	for i, a := range w.a {
		pull, cov := pull.row(i), cov.row(i)
		signal += float64(pull[i] * cov[i])
		x, y := w.in.place(a)
		for j, b := range w.a[:i] {
			var apart float32
			other := w.in.look(b)
			for d, v := range w.in.look(a) {
				apart += (v - other[d]) * (v - other[d])
			}
			bx, by := w.in.place(b)
			both := 2 * float64(pull[j]*cov[j])
			signal, place, look = signal+both, place+both*float64((x-bx)*(x-bx)+(y-by)*(y-by)), look+both*float64(apart)
		}
	}
	return []float64{2 * signal, place / (k.PlaceLength * k.PlaceLength), look / (k.LookLength * k.LookLength), 0}
}
