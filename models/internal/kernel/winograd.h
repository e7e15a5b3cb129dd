// Transform.run in winograd.go. The six inputs are in Q0-Q5, and a, b, a², b²
// and two more constants in Q10-Q15. G1 and G2 are the strides between the
// inputs and between the outputs.

#define TAKE(v) VLOADX(G3, G0, v); PLUS(G1, G3)
#define GIVE(v) VSTOREX(v, G3, G0); PLUS(G2, G3)

#define TRANSFORM(F, fifth, sixth)                                             \
	GET(Transform_constants, G3);                                              \
	VSPLAT(0, G3, Q10); VSPLAT(4, G3, Q11); VSPLAT(8, G3, Q12);                \
	VSPLAT(12, G3, Q13); VSPLAT(fifth, G3, Q14); VSPLAT(sixth, G3, Q15);       \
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
	COPY(P0, G3);                                                              \
	TAKE(Q0); TAKE(Q1); TAKE(Q2); TAKE(Q3); TAKE(Q4); TAKE(Q5);                \
	COPY(P1, G3);                                                              \
	F;                                                                         \
	PLUSN(VECTOR, G0);                                                         \
	IFLESS(G0, G6, vector);                                                    \
	GET(Transform_SrcStep, G3); ELEMENT(P0, G3, P0);                           \
	GET(Transform_DstStep, G3); ELEMENT(P1, G3, P1);                           \
	PLUSN(1, G4);                                                              \
	IFLESS(G4, G5, repeat);                                                    \
	DONE

// PAIR gives the values at ±p; other is the square of the other point.
#define PAIR(p, other)                                                         \
	VCOPY(Q4, Q6); VFMS(Q2, other, Q6); VCOPY(Q3, Q7); VFMS(Q1, other, Q7);    \
	VCOPY(Q6, Q8); VFMA(Q7, p, Q8); GIVE(Q8); VFMS(Q7, p, Q6); GIVE(Q6)

#define SPREAD                                                                 \
	VCOPY(Q4, Q6); VFMS(Q2, Q14, Q6); VFMA(Q0, Q15, Q6); GIVE(Q6);             \
	PAIR(Q10, Q13); PAIR(Q11, Q12);                                            \
	VFMS(Q3, Q14, Q5); VFMA(Q1, Q15, Q5); GIVE(Q5)

#define COLLECT                                                                \
	VADD(Q1, Q2, Q6); VSUB(Q1, Q2, Q7); VADD(Q3, Q4, Q8); VSUB(Q3, Q4, Q9);    \
	VADD(Q0, Q6, Q0); VADD(Q0, Q8, Q0); GIVE(Q0);                              \
	VMUL(Q7, Q10, Q1); VFMA(Q9, Q11, Q1); GIVE(Q1);                            \
	VMUL(Q6, Q12, Q2); VFMA(Q8, Q13, Q2); GIVE(Q2);                            \
	VFMA(Q7, Q14, Q5); VFMA(Q9, Q15, Q5); GIVE(Q5)

KERNEL(const_atWinograd+0, spread); TRANSFORM(SPREAD, 16, 20)
KERNEL(const_atWinograd+1, collect); TRANSFORM(COLLECT, 24, 28)
