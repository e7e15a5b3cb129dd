//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// SWEEP visits R3 elements: 16 at a time, then 4, then 1. Its three arguments
// do the same arithmetic, and move their own pointers on.
#define SWEEP(SIXTEEN, FOUR, ONE) \
	LSR  $4, R3, R4;     \
	CBZ  R4, rest4;      \
by16:                    \
	SIXTEEN;             \
	SUB  $1, R4;         \
	CBNZ R4, by16;       \
rest4:                   \
	UBFX $2, R3, $2, R4; \
	CBZ  R4, rest1;      \
by4:                     \
	FOUR;                \
	SUB  $1, R4;         \
	CBNZ R4, by4;        \
rest1:                   \
	AND  $3, R3, R4;     \
	CBZ  R4, done;       \
by1:                     \
	ONE;                 \
	SUB  $1, R4;         \
	CBNZ R4, by1;        \
done:

// Results gather in V0-V3 and go to R0; x comes from R1 into V4-V7, and y from
// R2 into V16-V19.
#define DST16 VLD1 (R0), [V0.S4, V1.S4, V2.S4, V3.S4]
#define X16 VLD1.P 64(R1), [V4.S4, V5.S4, V6.S4, V7.S4]
#define Y16 VLD1.P 64(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
#define PUT16 VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
#define DST4 VLD1 (R0), [V0.S4]
#define X4 VLD1.P 16(R1), [V4.S4]
#define Y4 VLD1.P 16(R2), [V16.S4]
#define PUT4 VST1.P [V0.S4], 16(R0)

// A single element takes lane 0 and clears the rest, so the arithmetic on four
// lanes serves it too.
#define DST1 FMOVS (R0), F0
#define X1 FMOVS.P 4(R1), F4
#define Y1 FMOVS.P 4(R2), F16
#define PUT1 FMOVS.P F0, 4(R0)

#define XY4 VFMLA V16.S4, V4.S4, V0.S4
#define XY16 XY4; VFMLA V17.S4, V5.S4, V1.S4; VFMLA V18.S4, V6.S4, V2.S4; VFMLA V19.S4, V7.S4, V3.S4
#define AX4 FMLALANE(20, 4, 0)
#define AX16 AX4; FMLALANE(20, 5, 1); FMLALANE(20, 6, 2); FMLALANE(20, 7, 3)

#define DOT16 X16; Y16; XY16
#define DOT4 X4; Y4; XY4
#define DOT1 X1; Y1; XY4

// func dotFast(x, y []float32) float32
TEXT ·dotFast(SB), NOSPLIT, $0-52
	MOVD  x_base+0(FP), R1
	MOVD  x_len+8(FP), R3
	MOVD  y_base+24(FP), R2
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
	SWEEP(DOT16, DOT4, DOT1)
	FADD4(1, 0, 0)
	FADD4(3, 2, 2)
	FADD4(2, 0, 0)
	FADDP4(0, 0, 0)
	FADDP4(0, 0, 0)
	FMOVS F0, ret+48(FP)
	RET

#define AXPY16 DST16; X16; AX16; PUT16
#define AXPY4 DST4; X4; AX4; PUT4
#define AXPY1 DST1; X1; AX4; PUT1

// func axpyFast(a float32, x, y []float32)
TEXT ·axpyFast(SB), NOSPLIT, $0-56
	FMOVS a+0(FP), F20
	MOVD  x_base+8(FP), R1
	MOVD  x_len+16(FP), R3
	MOVD  y_base+32(FP), R0
	SWEEP(AXPY16, AXPY4, AXPY1)
	RET

#define OFFSET(v) VMOV V21.B16, v.B16
#define AFFINE16 OFFSET(V0); OFFSET(V1); OFFSET(V2); OFFSET(V3); X16; AX16; PUT16
#define AFFINE4 OFFSET(V0); X4; AX4; PUT4
#define AFFINE1 OFFSET(V0); X1; AX4; PUT1

// func affineFast(dst, x []float32, a, b float32)
TEXT ·affineFast(SB), NOSPLIT, $0-56
	MOVD  dst_base+0(FP), R0
	MOVD  x_base+24(FP), R1
	MOVD  x_len+32(FP), R3
	FMOVS a+48(FP), F20
	FMOVS b+52(FP), F21
	VDUP  V21.S[0], V21.S4
	SWEEP(AFFINE16, AFFINE4, AFFINE1)
	RET

#define MULADD16 DST16; DOT16; PUT16
#define MULADD4 DST4; DOT4; PUT4
#define MULADD1 DST1; DOT1; PUT1

// func mulAddFast(dst, x, y []float32)
TEXT ·mulAddFast(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD x_len+32(FP), R3
	MOVD y_base+48(FP), R2
	SWEEP(MULADD16, MULADD4, MULADD1)
	RET

#define ROOT16 X16; FSQRT4(4, 0); FSQRT4(5, 1); FSQRT4(6, 2); FSQRT4(7, 3); PUT16
#define ROOT4 X4; FSQRT4(4, 0); PUT4
#define ROOT1 X1; FSQRT4(4, 0); PUT1

// func sqrtFast(dst, x []float32)
TEXT ·sqrtFast(SB), NOSPLIT, $0-48
	MOVD dst_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD x_len+32(FP), R3
	SWEEP(ROOT16, ROOT4, ROOT1)
	RET

// expFast interleaves two vectors, in even and odd registers, because the
// small cores in the field do not reorder instructions.
#define BOTH(OP, m, n, d) OP(m, n, d); OP(m+1, n+1, d+1)
#define BOTHWITH(OP, constant, n, d) OP(constant, n, d); OP(constant, n+1, d+1)
#define SET(constant, even, odd) VMOV constant.B16, even.B16; VMOV constant.B16, odd.B16

// One step of Horner's rule on r in V0 and V1, from V6 and V7 to V8 and V9, or back.
#define FORTH(constant) SET(constant, V8, V9); VFMLA V0.S4, V6.S4, V8.S4; VFMLA V1.S4, V7.S4, V9.S4
#define BACK(constant) SET(constant, V6, V7); VFMLA V0.S4, V8.S4, V6.S4; VFMLA V1.S4, V9.S4, V7.S4

// HALVES turns the integer n in the low bits of lo into two factors of 2ⁿ.
#define HALVES(lo, lonum, hi, hinum) \
	VSHL $23, lo.S4, lo.S4;     \
	SSHR4(24, lonum, hinum);    \
	VSHL $23, hi.S4, hi.S4;     \
	VSUB hi.S4, lo.S4, lo.S4;   \
	VADD V28.S4, hi.S4, hi.S4;  \
	VADD V28.S4, lo.S4, lo.S4

// func expFast(dst, x []float32, table *float32)
TEXT ·expFast(SB), NOSPLIT, $0-56
	MOVD    dst_base+0(FP), R0
	MOVD    x_base+24(FP), R1
	MOVD    x_len+32(FP), R3
	MOVD    table+48(FP), R2
	CBZ     R3, done
	VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD4R.P 16(R2), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD4R.P 16(R2), [V24.S4, V25.S4, V26.S4, V27.S4]
	VLD1R   (R2), [V28.S4]

loop:
	VLD1.P 32(R1), [V0.S4, V1.S4]
	FCMGT4(0, 16, 2)              // x < expMin
	FCMGT4(1, 16, 3)
	BOTH(BIC4, 2, 0, 0)           // so that those lanes meet no denormal
	BOTHWITH(FMIN4, 17, 0, 0)
	SET(V19, V4, V5)
	BOTHWITH(FMLALANE, 18, 0, 4)
	BOTHWITH(FSUB4, 19, 4, 6)     // n
	BOTHWITH(FMLALANE, 20, 6, 0)
	BOTHWITH(FMLALANE, 21, 6, 0)  // r
	SET(V22, V6, V7)
	FORTH(V23)
	BACK(V24)
	FORTH(V25)
	BACK(V26)
	FORTH(V27)
	BACK(V28)
	FORTH(V28)                    // exp(r)
	HALVES(V4, 4, V6, 6)
	HALVES(V5, 5, V7, 7)
	BOTH(FMUL4, 6, 8, 8)
	BOTH(FMUL4, 4, 8, 8)
	BOTH(BIC4, 2, 8, 8)
	VST1.P [V8.S4, V9.S4], 32(R0)
	SUB    $8, R3
	CBNZ   R3, loop

done:
	RET
