//go:build !purego

#include "textflag.h"

// ALL visits the ten registers that hold 80 columns, with their offsets in B.
#define ALL(OP) \
	OP(0, Y0); OP(32, Y1); OP(64, Y2); OP(96, Y3); OP(128, Y4); \
	OP(160, Y5); OP(192, Y6); OP(224, Y7); OP(256, Y8); OP(288, Y9)

#define SET(o, y) VMOVAPS Y10, y
#define ADD(o, y) VFMADD231PS o(BX), Y10, y

// ROW adds a row of B, times the next element of A.
#define ROW VBROADCASTSS (SI), Y10; ALL(ADD); ADDQ $4, SI; ADDQ R11, BX

// 2^x is 2^(x − n), with the nearest integer n added to its exponent field.
#define EXP2(o, y) \
	VMAXPS      (DX), y, y;       \
	VCVTPS2DQ   y, Y10;           \
	VCVTDQ2PS   Y10, Y11;         \
	VSUBPS      Y11, y, Y11;      \
	VMOVAPS     Y12, y;           \
	VFMADD213PS Y13, Y11, y;      \
	VFMADD213PS Y14, Y11, y;      \
	VFMADD213PS 128(DX), Y11, y;  \
	VFMADD213PS 160(DX), Y11, y;  \
	VFMADD213PS Y15, Y11, y;      \
	VPSLLD      $23, Y10, Y10;    \
	VPADDD      Y10, y, y

#define COMPLEMENT(o, y) VMULPS o(BX), y, Y10; VFNMADD213PS Y15, Y10, y

// FIVE multiplies five registers, as many as float32 has the range for, and
// then their halves in float64, into the first.
#define FIVE(a, b, c, d, e, xa, xb) \
	VMULPS       b, a, a;   \
	VMULPS       d, c, c;   \
	VMULPS       e, a, a;   \
	VMULPS       c, a, a;   \
	VEXTRACTF128 $1, a, xb; \
	VCVTPS2PD    xa, a;     \
	VCVTPS2PD    xb, b;     \
	VMULPD       b, a, a

// func bellFast(dst []float64, a *float32, inner, outer int, b *float32, ldb int, table *float32)
TEXT ·bellFast(SB), NOSPLIT, $0-72
	CMPB    ·wide(SB), $0
	JEQ     narrow
	JMP     ·bellWide(SB)

narrow:
	MOVQ    dst_base+0(FP), DI
	MOVQ    dst_len+8(FP), CX
	MOVQ    a+24(FP), SI
	MOVQ    ldb+56(FP), R11
	MOVQ    table+64(FP), DX
	SHLQ    $2, R11
	VMOVUPS 32(DX), Y12
	VMOVUPS 64(DX), Y13
	VMOVUPS 96(DX), Y14
	VMOVUPS 192(DX), Y15

row:
	MOVQ         b+48(FP), BX
	MOVQ         inner+32(FP), AX
	VBROADCASTSS (SI), Y10
	ADDQ         $4, SI
	ALL(SET)

exponent:
	ROW
	DECQ AX
	JNZ  exponent

	ALL(EXP2)
	MOVQ  outer+40(FP), AX
	TESTQ AX, AX
	JZ    product

sum:
	ROW
	DECQ AX
	JNZ  sum

product:
	ALL(COMPLEMENT)
	FIVE(Y0, Y1, Y2, Y3, Y4, X0, X1)
	FIVE(Y5, Y6, Y7, Y8, Y9, X5, X6)
	VMULPD       Y5, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VMULPD       X1, X0, X0
	VUNPCKHPD    X0, X0, X1
	VMULSD       X1, X0, X0
	VMOVSD       X0, (DI)
	ADDQ         $8, DI
	DECQ         CX
	JNZ          row
	VZEROUPPER
	RET
