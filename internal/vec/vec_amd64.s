//go:build !purego

#include "textflag.h"

// SWEEP visits CX elements, with AX as the index: 32 at a time, then 8, then
// 1. WIDE(offset, register) and ONE do the same arithmetic on 8 and on 1.
#define SWEEP(WIDE, ONE) \
	XORQ AX, AX;   \
	SUBQ $32, CX;  \
	JLT  rest;     \
	PCALIGN $32;   \
by32:              \
	WIDE(0, Y0);   \
	WIDE(32, Y1);  \
	WIDE(64, Y2);  \
	WIDE(96, Y3);  \
	ADDQ $32, AX;  \
	CMPQ AX, CX;   \
	JLE  by32;     \
rest:              \
	ADDQ $24, CX;  \
	JMP  test8;    \
by8:               \
	WIDE(0, Y0);   \
	ADDQ $8, AX;   \
test8:             \
	CMPQ AX, CX;   \
	JLE  by8;      \
	ADDQ $8, CX;   \
	JMP  test1;    \
by1:               \
	ONE;           \
	INCQ AX;       \
test1:             \
	CMPQ AX, CX;   \
	JLT  by1

#define DOT8(o, y) VMOVUPS o(SI)(AX*4), Y5; VFMADD231PS o(DI)(AX*4), Y5, y
#define DOT1 VMOVSS (SI)(AX*4), X5; VFMADD231SS (DI)(AX*4), X5, X4

// func dotFast(x, y []float32) float32
TEXT ·dotFast(SB), NOSPLIT, $0-52
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	MOVQ   y_base+24(FP), DI
	VXORPS X0, X0, X0
	VXORPS X1, X1, X1
	VXORPS X2, X2, X2
	VXORPS X3, X3, X3
	VXORPS X4, X4, X4
	SWEEP(DOT8, DOT1)
	VADDPS       Y1, Y0, Y0
	VADDPS       Y3, Y2, Y2
	VADDPS       Y2, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VMOVHLPS     X0, X0, X1
	VADDPS       X1, X0, X0
	VMOVSHDUP    X0, X1
	VADDSS       X1, X0, X0
	VADDSS       X4, X0, X0
	VMOVSS       X0, ret+48(FP)
	VZEROUPPER
	RET

#define AXPY8(o, y) VMOVUPS o(DI)(AX*4), y; VFMADD231PS o(SI)(AX*4), Y4, y; VMOVUPS y, o(DI)(AX*4)
#define AXPY1 VMOVSS (DI)(AX*4), X0; VFMADD231SS (SI)(AX*4), X4, X0; VMOVSS X0, (DI)(AX*4)

// func axpyFast(a float32, x, y []float32)
TEXT ·axpyFast(SB), NOSPLIT, $0-56
	VBROADCASTSS a+0(FP), Y4
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	MOVQ         y_base+32(FP), DI
	SWEEP(AXPY8, AXPY1)
	VZEROUPPER
	RET

#define AFFINE8(o, y) VMOVUPS o(SI)(AX*4), y; VFMADD213PS Y5, Y4, y; VMOVUPS y, o(DI)(AX*4)
#define AFFINE1 VMOVSS (SI)(AX*4), X0; VFMADD213SS X5, X4, X0; VMOVSS X0, (DI)(AX*4)

// func affineFast(dst, x []float32, a, b float32)
TEXT ·affineFast(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	VBROADCASTSS a+48(FP), Y4
	VBROADCASTSS b+52(FP), Y5
	SWEEP(AFFINE8, AFFINE1)
	VZEROUPPER
	RET

#define MULADD8(o, y) VMOVUPS o(DI)(AX*4), y; VMOVUPS o(SI)(AX*4), Y4; VFMADD231PS o(DX)(AX*4), Y4, y; VMOVUPS y, o(DI)(AX*4)
#define MULADD1 VMOVSS (DI)(AX*4), X0; VMOVSS (SI)(AX*4), X4; VFMADD231SS (DX)(AX*4), X4, X0; VMOVSS X0, (DI)(AX*4)

// func mulAddFast(dst, x, y []float32)
TEXT ·mulAddFast(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ x_len+32(FP), CX
	MOVQ y_base+48(FP), DX
	SWEEP(MULADD8, MULADD1)
	VZEROUPPER
	RET

#define SQRT8(o, y) VSQRTPS o(SI)(AX*4), y; VMOVUPS y, o(DI)(AX*4)
#define SQRT1 VMOVSS (SI)(AX*4), X0; VSQRTSS X0, X0, X0; VMOVSS X0, (DI)(AX*4)

// func sqrtFast(dst, x []float32)
TEXT ·sqrtFast(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ x_len+32(FP), CX
	SWEEP(SQRT8, SQRT1)
	VZEROUPPER
	RET

// func expFast(dst, x []float32, table *float32)
TEXT ·expFast(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	MOVQ         table+48(FP), DX
	VBROADCASTSS 0(DX), Y4
	VBROADCASTSS 4(DX), Y5
	VBROADCASTSS 8(DX), Y6
	VBROADCASTSS 12(DX), Y7
	VBROADCASTSS 16(DX), Y8
	VBROADCASTSS 20(DX), Y9
	VBROADCASTSS 28(DX), Y10
	VBROADCASTSS 32(DX), Y11
	VBROADCASTSS 36(DX), Y12
	VBROADCASTSS 40(DX), Y13
	VBROADCASTSS 44(DX), Y14
	VBROADCASTSS 48(DX), Y15
	XORQ         AX, AX
	JMP          test

loop:
	VMOVUPS      (SI)(AX*4), Y0
	VCMPPS       $0x11, Y4, Y0, Y1 // x < expMin
	VANDNPS      Y0, Y1, Y0        // so that those lanes meet no denormal
	VMINPS       Y0, Y5, Y0        // in this order a NaN passes
	VMOVAPS      Y7, Y2
	VFMADD231PS  Y6, Y0, Y2
	VSUBPS       Y7, Y2, Y3        // n
	VFMADD231PS  Y8, Y3, Y0
	VFMADD231PS  Y9, Y3, Y0        // r
	VBROADCASTSS 24(DX), Y3
	VFMADD213PS  Y10, Y0, Y3
	VFMADD213PS  Y11, Y0, Y3
	VFMADD213PS  Y12, Y0, Y3
	VFMADD213PS  Y13, Y0, Y3
	VFMADD213PS  Y14, Y0, Y3
	VFMADD213PS  Y15, Y0, Y3
	VFMADD213PS  Y15, Y0, Y3       // exp(r)
	VPSLLD       $23, Y2, Y2       // n, as an exponent field
	VPSRAD       $24, Y2, Y0
	VPSLLD       $23, Y0, Y0       // one half of it
	VPSUBD       Y0, Y2, Y2        // the other
	VPADDD       Y15, Y0, Y0
	VPADDD       Y15, Y2, Y2
	VMULPS       Y0, Y3, Y3
	VMULPS       Y2, Y3, Y3
	VANDNPS      Y3, Y1, Y3
	VMOVUPS      Y3, (DI)(AX*4)
	ADDQ         $8, AX

test:
	CMPQ AX, CX
	JLT  loop
	VZEROUPPER
	RET
