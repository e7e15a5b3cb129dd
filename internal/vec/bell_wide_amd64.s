//go:build !purego

#include "textflag.h"

// This is bell_amd64.s in AVX-512, where five registers hold the 80 columns.
#define ALL(OP) OP(0, Z0); OP(64, Z1); OP(128, Z2); OP(192, Z3); OP(256, Z4)

#define SET(o, z) VMOVAPS Z5, z
#define ADD(o, z) VFMADD231PS o(BX), Z5, z
#define ROW VBROADCASTSS (SI), Z5; ALL(ADD); ADDQ $4, SI; ADDQ R11, BX

#define EXP2(o, z) \
	VMAXPS      Z8, z, z;    \
	VRNDSCALEPS $8, z, Z5;   \
	VSUBPS      Z5, z, Z6;   \
	VMOVAPS     Z9, z;       \
	VFMADD213PS Z10, Z6, z;  \
	VFMADD213PS Z11, Z6, z;  \
	VFMADD213PS Z12, Z6, z;  \
	VFMADD213PS Z13, Z6, z;  \
	VFMADD213PS Z14, Z6, z;  \
	VSCALEFPS   Z5, z, z

#define COMPLEMENT(o, z) VMULPS o(BX), z, Z5; VFNMADD213PS Z14, Z5, z

// func bellWide(dst []float64, a *float32, inner, outer int, b *float32, ldb int, table *float32)
TEXT ·bellWide(SB), NOSPLIT, $0-72
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         a+24(FP), SI
	MOVQ         ldb+56(FP), R11
	MOVQ         table+64(FP), DX
	SHLQ         $2, R11
	VBROADCASTSS 0(DX), Z8
	VBROADCASTSS 32(DX), Z9
	VBROADCASTSS 64(DX), Z10
	VBROADCASTSS 96(DX), Z11
	VBROADCASTSS 128(DX), Z12
	VBROADCASTSS 160(DX), Z13
	VBROADCASTSS 192(DX), Z14

row:
	MOVQ         b+48(FP), BX
	MOVQ         inner+32(FP), AX
	VBROADCASTSS (SI), Z5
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
	VMULPS        Z1, Z0, Z0
	VMULPS        Z3, Z2, Z2
	VMULPS        Z4, Z0, Z0
	VMULPS        Z2, Z0, Z0
	VEXTRACTF64X4 $1, Z0, Y1
	VCVTPS2PD     Y0, Z0
	VCVTPS2PD     Y1, Z1
	VMULPD        Z1, Z0, Z0
	VEXTRACTF64X4 $1, Z0, Y1
	VMULPD        Y1, Y0, Y0
	VEXTRACTF128  $1, Y0, X1
	VMULPD        X1, X0, X0
	VUNPCKHPD     X0, X0, X1
	VMULSD        X1, X0, X0
	VMOVSD        X0, (DI)
	ADDQ          $8, DI
	DECQ          CX
	JNZ           row
	VZEROUPPER
	RET
