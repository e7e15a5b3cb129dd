//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// V0-V19 hold 80 columns, and V25-V31 the table. ALL visits the former in fours.
#define ALL(OP) OP(0); OP(4); OP(8); OP(12); OP(16)

#define SET(v) MOV4(24, v); MOV4(24, v+1); MOV4(24, v+2); MOV4(24, v+3)
#define ADD16(v) \
	VLD1.P 64(R8), [V20.S4, V21.S4, V22.S4, V23.S4]; \
	FMLA4(24, 20, v); FMLA4(24, 21, v+1); FMLA4(24, 22, v+2); FMLA4(24, 23, v+3)

// ROW adds a row of B, times the next element of A.
#define ROW VLD1R.P 4(R2), [V24.S4]; MOVD R7, R8; ALL(ADD16); ADD R6<<2, R7

// One step of Horner's rule on V21.
#define HORNER(constant, from, to) MOV4(constant, to); FMLA4(21, from, to)

// 2^x is 2^(x − n), with the nearest integer n added to its exponent field.
#define EXP2(v) \
	FMAX4(25, v, v);    \
	FRINTN4(v, 21);     \
	FCVTNS4(v, 20);     \
	FSUB4(21, v, 21);   \
	HORNER(27, 26, v);  \
	HORNER(28, v, 22);  \
	HORNER(29, 22, v);  \
	HORNER(30, v, 22);  \
	HORNER(31, 22, v);  \
	SHL4(23, 20, 20);   \
	ADD4(20, v, v)
#define EXP16(v) EXP2(v); EXP2(v+1); EXP2(v+2); EXP2(v+3)

#define COMPLEMENT(v, to) FMUL4(v, to, 24); MOV4(31, to); FMLS4(24, v, to)

// PRODUCT leaves in v the product of four registers' complements, in float64.
#define PRODUCT(v) \
	VLD1.P 64(R7), [V20.S4, V21.S4, V22.S4, V23.S4];                                  \
	COMPLEMENT(v, 20); COMPLEMENT(v+1, 21); COMPLEMENT(v+2, 22); COMPLEMENT(v+3, 23); \
	FMUL4(21, 20, 20); FMUL4(23, 22, 22); FMUL4(22, 20, 20);                          \
	FCVTL(20, 21); FCVTL2(20, 22); FMUL2(22, 21, v)

#define CONSTANT(v) VLD1 (R9), [v.S4]; ADD $32, R9

// func bellFast(dst []float64, a *float32, inner, outer int, b *float32, ldb int, table *float32)
TEXT ·bellFast(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD a+24(FP), R2
	MOVD ldb+56(FP), R6
	MOVD table+64(FP), R9
	CONSTANT(V25)
	CONSTANT(V26)
	CONSTANT(V27)
	CONSTANT(V28)
	CONSTANT(V29)
	CONSTANT(V30)
	CONSTANT(V31)

row:
	MOVD    b+48(FP), R7
	MOVD    inner+32(FP), R3
	VLD1R.P 4(R2), [V24.S4]
	ALL(SET)

exponent:
	ROW
	SUB  $1, R3
	CBNZ R3, exponent

	ALL(EXP16)
	MOVD outer+40(FP), R3
	CBZ  R3, product

sum:
	ROW
	SUB  $1, R3
	CBNZ R3, sum

product:
	ALL(PRODUCT)
	FMUL2(4, 0, 0)
	FMUL2(12, 8, 8)
	FMUL2(16, 0, 0)
	FMUL2(8, 0, 0)
	VDUP    V0.D[1], V1.D2
	FMULD   F1, F0
	FMOVD.P F0, 8(R0)
	SUB     $1, R1
	CBNZ    R1, row
	RET
