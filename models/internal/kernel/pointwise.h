// Binary.Run in binary.go. A row's last vector is computed first and stored
// last, so that it may overlap the one before even when working in place.

#define ALONG(p, at, v) VLOADX(p, at, v)
#define SAME(p, at, v) VSPLAT(0, p, v)
#define DOWN(stride, p) GET(stride, G2); ELEMENT(p, G2, p)

#define BINARY(OP, X, Y)         \
	GET(Binary_Dst, P0);         \
	GET(Binary_X, P1);           \
	GET(Binary_Y, P2);           \
	GET(Binary_Rows, G4);        \
	GET(Binary_last, G6);        \
row:                             \
	X(P1, G6, Q0);               \
	Y(P2, G6, Q1);               \
	OP(Q0, Q1, Q2);              \
	SET(0, G0);                  \
	IFZERO(G6, last);            \
vector:                          \
	X(P1, G0, Q0);               \
	Y(P2, G0, Q1);               \
	OP(Q0, Q1, Q0);              \
	VSTOREX(Q0, P0, G0);         \
	PLUSN(VECTOR, G0);           \
	IFLESS(G0, G6, vector);      \
last:                            \
	VSTOREX(Q2, P0, G6);         \
	DOWN(Binary_DstStride, P0);  \
	DOWN(Binary_XStride, P1);    \
	DOWN(Binary_YStride, P2);    \
	PLUSN(-1, G4);               \
	IFZERO(G4, done);            \
	GOTO(row);                   \
done:                            \
	DONE

#define BINARIES(operation, OP, a, b, c)                                  \
	KERNEL(const_atBinary+3*operation+0, a); BINARY(OP, ALONG, ALONG); \
	KERNEL(const_atBinary+3*operation+1, b); BINARY(OP, SAME, ALONG);  \
	KERNEL(const_atBinary+3*operation+2, c); BINARY(OP, ALONG, SAME)

BINARIES(const_Add, VADD, add, addX, addY)
BINARIES(const_Subtract, VSUB, subtract, subtractX, subtractY)
BINARIES(const_Multiply, VMUL, multiply, multiplyX, multiplyY)
BINARIES(const_Divide, VDIV, divide, divideX, divideY)

// Curve.Run in curve.go, which has the equations. F takes x in Q0 and gives Q1.
// The first twelve constants are in Q4-Q15, and all of them at G3.

#define CURVE(F)                                                                            \
	GET(curveCall_dst, P0);                                                                 \
	GET(curveCall_x, P1);                                                                   \
	GET(curveCall_bytes, G6);                                                               \
	GET(curveCall_constants, G3);                                                           \
	VSPLAT(0, G3, Q4); VSPLAT(4, G3, Q5); VSPLAT(8, G3, Q6); VSPLAT(12, G3, Q7);            \
	VSPLAT(16, G3, Q8); VSPLAT(20, G3, Q9); VSPLAT(24, G3, Q10); VSPLAT(28, G3, Q11);       \
	VSPLAT(32, G3, Q12); VSPLAT(36, G3, Q13); VSPLAT(40, G3, Q14); VSPLAT(44, G3, Q15);     \
	SET(0, G0);                                                                             \
vector:                                                                                     \
	VLOADX(P1, G0, Q0);                                                                     \
	F;                                                                                      \
	VSTOREX(Q1, P0, G0);                                                                    \
	PLUSN(VECTOR, G0);                                                                      \
	IFLESS(G0, G6, vector);                                                                 \
	DONE

#define LIMIT(x, d) VMAX(x, Q4, d); VMIN(d, Q5, d)
#define RAMP VCOPY(Q7, Q1); VFMA(Q0, Q6, Q1); LIMIT(Q1, Q1)
#define GATEDRAMP RAMP; VMUL(Q1, Q0, Q1)
#define LEAKY VMAX(Q0, Q4, Q1); VMIN(Q0, Q4, Q2); VFMA(Q2, Q5, Q1)

// DENOMINATOR gives 1 + e⁻ˣ. Q2 is n, then 2ⁿ; Q3 is −r.
#define DENOMINATOR                                                            \
	LIMIT(Q0, Q3);                                                             \
	VCOPY(Q7, Q2); VFMS(Q3, Q6, Q2); VSUB(Q2, Q7, Q1); VLEFT(Q2, 23, Q2);      \
	VFMA(Q1, Q8, Q3); VFMA(Q1, Q9, Q3);                                        \
	VCOPY(Q11, Q1); VFMA(Q3, Q10, Q1); VHORNER(Q3, Q12, Q1);                   \
	VHORNER(Q3, Q13, Q1); VHORNER(Q3, Q14, Q1); VHORNER(Q3, Q15, Q1);          \
	VHORNER(Q2, Q15, Q1)
#define LOGISTIC DENOMINATOR; VDIV(Q15, Q1, Q1)
#define GATEDLOGISTIC DENOMINATOR; VDIV(Q0, Q1, Q1)

// RATIO leaves x behind: Q2 is x², Q1 the numerator and Q3 the denominator.
#define LATER(i) VSPLAT(4*i, G3, Q0)
#define RATIO                                                                  \
	LIMIT(Q0, Q0); VMUL(Q0, Q0, Q2);                                           \
	VCOPY(Q7, Q1); VFMA(Q2, Q6, Q1); VHORNER(Q2, Q8, Q1); VHORNER(Q2, Q9, Q1); \
	VHORNER(Q2, Q10, Q1); VHORNER(Q2, Q11, Q1); VMUL(Q1, Q0, Q1);              \
	VCOPY(Q13, Q3); VFMA(Q2, Q12, Q3); VHORNER(Q2, Q14, Q3);                   \
	VHORNER(Q2, Q15, Q3); LATER(12); VHORNER(Q2, Q0, Q3);                      \
	LATER(13); VHORNER(Q2, Q0, Q3); VDIV(Q1, Q3, Q1);                          \
	LATER(14); VMAX(Q1, Q0, Q1); LATER(15); VMIN(Q1, Q0, Q1)
#define GATEDRATIO RATIO; VADD(Q1, Q0, Q1); VLOADX(P1, G0, Q0); VMUL(Q1, Q0, Q1)

KERNEL(const_atUnary+const_clamp, clamp); CURVE(LIMIT(Q0, Q1))
KERNEL(const_atUnary+const_leaky, leaky); CURVE(LEAKY)
KERNEL(const_atUnary+const_ramp, ramp); CURVE(RAMP)
KERNEL(const_atUnary+const_gatedRamp, gatedRamp); CURVE(GATEDRAMP)
KERNEL(const_atUnary+const_logistic, logistic); CURVE(LOGISTIC)
KERNEL(const_atUnary+const_gatedLogistic, gatedLogistic); CURVE(GATEDLOGISTIC)
KERNEL(const_atUnary+const_ratio, ratio); CURVE(RATIO)
KERNEL(const_atUnary+const_gatedRatio, gatedRatio); CURVE(GATEDRATIO)
