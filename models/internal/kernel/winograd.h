// Transform in winograd.go. G1 and G2 are the strides between the inputs and
// between the outputs, which G3 walks through. G0 is the offset of a vector.

#define TAKE(v) VLOADX(G3, G0, v); PLUS(G1, G3)
#define GIVE(v) VSTOREX(v, G3, G0); PLUS(G2, G3)
#define TAKE6 COPY(P0, G3); TAKE(Q0); TAKE(Q1); TAKE(Q2); TAKE(Q3); TAKE(Q4); TAKE(Q5); COPY(P1, G3)

#define TRANSFORM(CONSTANTS, F)                                                \
	GET(Transform_constants, G3);                                              \
	CONSTANTS;                                                                 \
	GET(Transform_Src, P0);                                                    \
	GET(Transform_Dst, P1);                                                    \
	GET(Transform_SrcStride, G1); BYTES(G1);                                   \
	GET(Transform_DstStride, G2); BYTES(G2);                                   \
	GET(Transform_Width, G6); BYTES(G6);                                       \
	GET(Transform_Count, G5);                                                  \
	SET(0, G4);                                                                \
repeat:                                                                        \
	SET(0, G0);                                                                \
vector:                                                                        \
	F;                                                                         \
	PLUSN(VECTOR, G0);                                                         \
	IFLESS(G0, G6, vector);                                                    \
	GET(Transform_SrcStep, G3); ELEMENT(P0, G3, P0);                           \
	GET(Transform_DstStep, G3); ELEMENT(P1, G3, P1);                           \
	PLUSN(1, G4);                                                              \
	IFLESS(G4, G5, repeat);                                                    \
	DONE

// The powers a, b, a² and b² are in Q12-Q15.
#define POWERS                                                                 \
	VSPLAT(0, G3, Q12); VSPLAT(4, G3, Q13); VSPLAT(8, G3, Q14);                \
	VSPLAT(12, G3, Q15); VSPLAT(16, G3, Q10); VSPLAT(20, G3, Q11)

// BOTHSIGNS gives Q9 ± p·odd.
#define BOTHSIGNS(odd, p) VCOPY(Q9, Q8); VFMA(odd, p, Q8); GIVE(Q8); VFMS(odd, p, Q9); GIVE(Q9)

// PAIR gives the values at ±p; other is the square of the other point.
#define PAIR(p, other) VCOPY(Q4, Q9); VFMS(Q2, other, Q9); VCOPY(Q3, Q7); VFMS(Q1, other, Q7); BOTHSIGNS(Q7, p)

#define SPREAD                                                                 \
	TAKE6;                                                                     \
	VCOPY(Q4, Q6); VFMS(Q2, Q10, Q6); VFMA(Q0, Q11, Q6); GIVE(Q6);             \
	PAIR(Q12, Q15); PAIR(Q13, Q14);                                            \
	VFMS(Q3, Q10, Q5); VFMA(Q1, Q11, Q5); GIVE(Q5)

KERNEL(const_atSpread, spread); TRANSFORM(POWERS, SPREAD)

#define WEIGHTS                                                                      \
	VSPLAT(0, G3, Q7); VSPLAT(4, G3, Q8); VSPLAT(8, G3, Q9); VSPLAT(12, G3, Q10);    \
	VSPLAT(16, G3, Q11); VSPLAT(20, G3, Q12); VSPLAT(24, G3, Q13); VSPLAT(28, G3, Q14); VSPLAT(32, G3, Q15)

// The sums of the pairs are in Q6 and Q2, and their differences in Q1 and Q3.
#define FIRST                                                                  \
	TAKE6;                                                                     \
	VADD(Q1, Q2, Q6); VSUB(Q1, Q2, Q1); VADD(Q3, Q4, Q2); VSUB(Q3, Q4, Q3);    \
	VMUL(Q0, Q7, Q0); VFMA(Q6, Q8, Q0); VFMA(Q2, Q9, Q0); GIVE(Q0)
#define MIDDLE(a, b, wa, wb) VMUL(a, wa, Q4); VFMA(b, wb, Q4); GIVE(Q4)
#define LAST(a, b, wa, wb) VFMA(a, wa, Q5); VFMA(b, wb, Q5); GIVE(Q5)
#define COLLECT2 FIRST; LAST(Q1, Q3, Q10, Q11)
#define COLLECT3 FIRST; MIDDLE(Q1, Q3, Q10, Q11); LAST(Q6, Q2, Q12, Q13)
#define COLLECT4 FIRST; MIDDLE(Q1, Q3, Q10, Q11); MIDDLE(Q6, Q2, Q12, Q13); LAST(Q1, Q3, Q14, Q15)

KERNEL(const_atCollect+0, collect2); TRANSFORM(WEIGHTS, COLLECT2)
KERNEL(const_atCollect+1, collect3); TRANSFORM(WEIGHTS, COLLECT3)
KERNEL(const_atCollect+2, collect4); TRANSFORM(WEIGHTS, COLLECT4)

#define EVALUATE(p, square) VCOPY(Q0, Q9); VFMA(Q2, square, Q9); BOTHSIGNS(Q1, p)
#define FILTERS COPY(P0, G3); TAKE(Q0); TAKE(Q1); TAKE(Q2); COPY(P1, G3); EVALUATE(Q12, Q14); EVALUATE(Q13, Q15)

KERNEL(const_atFilters, filters); TRANSFORM(POWERS, FILTERS)
