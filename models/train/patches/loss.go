package patches

import (
	"math"

	"reefnode/internal/vec"
	"reefnode/models/internal/layer"
	"reefnode/models/internal/net"
	"reefnode/site/geo"
)

// Each loss seeds the gradient of the tensor that it is given, and returns its value.

// contrast is the normalised, temperature-scaled cross entropy of SimCLR. With u
// the rows of z at unit length, and i′ the partner of row i, it is the mean of
//
//	−log( exp(uᵢ·uᵢ′/τ) / Σ_{k≠i} exp(uᵢ·uₖ/τ) ).
//
// The room holds two square matrices of the batch.
func contrast(z *net.Tensor, temperature float32, room []float32) (loss float64) {
	n, d := z.Rows, z.Stride
	unit, turned, lengths := make([]float32, n*d), make([]float32, n*d), make([]float32, n)
	for i := range n {
		row := z.Values[i*d:][:d]
		lengths[i] = float32(math.Sqrt(float64(vec.Dot(row, row)) + 1e-12))
		vec.Affine(unit[i*d:][:d], row, 1/lengths[i], 0)
	}
	p := room[:n*n]
	clear(p)
	vec.Gemm(n, n, z.Channels, unit, d, layer.Transpose(turned, unit, d), n, p, n)
	// No cosine is above 1, so this softmax cannot overflow.
	vec.Affine(p, p, 1/temperature, -1/temperature)
	vec.Exp(p, p)
	ones := make([]float32, n)
	vec.Affine(ones, ones, 0, 1)
	for i := range n {
		row := p[i*n:][:n]
		row[i] = 0
		vec.Affine(row, row, 1/vec.Dot(row, ones), 0)
		loss -= math.Log(float64(row[i^1])) / float64(n)
		row[i^1]--
	}
	vec.Axpy(1, layer.Transpose(room[n*n:], p, n), p)
	grad := z.Seed()
	vec.Gemm(n, z.Channels, n, p, n, unit, d, grad, d)
	for i, length := range lengths {
		g, u := grad[i*d:][:d], unit[i*d:][:d]
		vec.Axpy(-vec.Dot(g, u), u, g)
		vec.Affine(g, g, 1/(temperature*float32(n)*length), 0)
	}
	return loss
}

// reconstruct is the mean squared difference between y and x, where x is known.
func reconstruct(n *net.Net, y, x *net.Tensor, known []float32) (loss float64) {
	const run = 4096
	grad, count := y.Seed(), float32(x.Side*x.Side*x.Rows*x.Channels)
	sums := make([]float32, (len(grad)+run-1)/run)
	n.Each(len(sums), func(job int) {
		var room [run]float32
		from, to := job*run, min((job+1)*run, len(grad))
		miss := room[:to-from]
		vec.Affine(miss, y.Values[from:to], 2/count, 0)
		vec.Axpy(-2/count, x.Values[from:to], miss)
		vec.MulAdd(grad[from:to], miss, known[from:to])
		sums[job] = vec.Dot(grad[from:to], miss)
	})
	for _, sum := range sums {
		loss += float64(sum) * float64(count) / 4
	}
	return loss
}

// locate is the LGA's λ·Σ p·log(p/q) over pairs of rows. With d a pair's distance
// on the ground, and each scaled to sum to 1,
//
//	p ∝ 1/(1 + d²/r²) within the radius r, else 0;   q ∝ 1/(1 + |hᵢ − hⱼ|²).
func locate(h *net.Tensor, at []geo.XY, radius, lambda float64, room []float32) (loss float64) {
	n, d := h.Rows, h.Stride
	p, q := room[:n*n], room[n*n:][:n*n]
	clear(q)
	vec.Gemm(n, n, h.Channels, h.Values, d, layer.Transpose(make([]float32, n*d), h.Values, d), n, q, n)
	var sumP, sumQ float64
	for i := range n {
		for j := range i {
			dx, dy, near := at[i].X-at[j].X, at[i].Y-at[j].Y, 0.0
			if apart := (dx*dx + dy*dy) / (radius * radius); apart <= 1+1e-9 {
				near = 1 / (1 + apart)
			}
			alike := 1 / (1 + max(0, q[i*n+i]+q[j*n+j]-2*q[i*n+j]))
			p[i*n+j], q[i*n+j], sumP, sumQ = float32(near), alike, sumP+near, sumQ+float64(alike)
		}
	}
	// The gradient at hᵢ is Σⱼ wᵢⱼ·(hᵢ − hⱼ), with w = 2λ·(p − q)/(1 + |hᵢ − hⱼ|²).
	// A Laplacian of w takes the place of p.
	for i := range n {
		p[i*n+i] = 0
		for j := range i {
			near, alike := float64(p[i*n+j])/sumP, float64(q[i*n+j])
			if near > 0 {
				loss += lambda * near * math.Log(near*sumQ/alike)
			}
			w := float32(2 * lambda * (near - alike/sumQ) * alike)
			p[i*n+j], p[j*n+i] = -w, -w
			p[i*n+i] += w
			p[j*n+j] += w
		}
	}
	vec.Gemm(n, h.Channels, n, p, n, h.Values, d, h.Seed(), d)
	return loss
}
