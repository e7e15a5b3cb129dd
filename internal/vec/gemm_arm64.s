//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// func packFast(dst *panel, depth int, b *float32, ldb int)
TEXT ·packFast(SB), NOSPLIT, $0-32
	MOVD dst+0(FP), R0
	MOVD depth+8(FP), R1
	MOVD b+16(FP), R2
	MOVD ldb+24(FP), R3

loop:
	VLD1   (R2), [V0.S4, V1.S4, V2.S4, V3.S4]
	PRFM   128(R2), PLDL2KEEP // the next panel, at any alignment
	ADD    R3<<2, R2
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	SUB    $1, R1
	CBNZ   R1, loop
	RET

// TILE walks the rows of C from R8, with their four registers each.
#define TILE(OP) \
	OP(V0, V1, V2, V3);     \
	OP(V4, V5, V6, V7);     \
	OP(V8, V9, V10, V11);   \
	OP(V12, V13, V14, V15); \
	OP(V16, V17, V18, V19); \
	OP(V20, V21, V22, V23)
#define LOADROW(p, q, r, s) VLD1 (R8), [p.S4, q.S4, r.S4, s.S4]; ADD R9<<2, R8
#define STOREROW(p, q, r, s) VST1 [p.S4, q.S4, r.S4, s.S4], (R8); ADD R9<<2, R8

// ADD16 adds the 16 elements of B in V24-V27, times lane 0 of register a, to
// four registers from c on.
#define ADD16(a, c) FMLALANE(a, 24, c); FMLALANE(a, 25, c+1); FMLALANE(a, 26, c+2); FMLALANE(a, 27, c+3)

// func tileFast(depth int, a *float32, lda int, b *panel, c *float32, ldc int)
TEXT ·tileFast(SB), NOSPLIT, $0-48
	MOVD depth+0(FP), R6
	MOVD a+8(FP), R0
	MOVD lda+16(FP), R10
	MOVD b+24(FP), R7
	MOVD c+32(FP), R8
	MOVD ldc+40(FP), R9
	ADD  R10<<2, R0, R1
	ADD  R10<<2, R1, R2
	ADD  R10<<2, R2, R3
	ADD  R10<<2, R3, R4
	ADD  R10<<2, R4, R5
	TILE(LOADROW)

loop:
	VLD1.P  64(R7), [V24.S4, V25.S4, V26.S4, V27.S4]
	FMOVS.P 4(R0), F28
	FMOVS.P 4(R1), F29
	FMOVS.P 4(R2), F30
	FMOVS.P 4(R3), F31
	ADD16(28, 0)
	FMOVS.P 4(R4), F28
	ADD16(29, 4)
	FMOVS.P 4(R5), F29
	ADD16(30, 8)
	ADD16(31, 12)
	ADD16(28, 16)
	ADD16(29, 20)
	SUB     $1, R6
	CBNZ    R6, loop

	MOVD c+32(FP), R8
	TILE(STOREROW)
	RET

// For each width of strip: load c from R5, add a row of B from R6, store c.
#define GET16 VLD1 (R5), [V0.S4, V1.S4, V2.S4, V3.S4]
#define STEP16 VLD1 (R6), [V24.S4, V25.S4, V26.S4, V27.S4]; ADD16(28, 0)
#define PUT16 VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R5)
#define GET32 GET16; ADD $64, R5, R8; VLD1 (R8), [V4.S4, V5.S4, V6.S4, V7.S4]
#define STEP32 STEP16; ADD $64, R6, R8; VLD1 (R8), [V24.S4, V25.S4, V26.S4, V27.S4]; ADD16(28, 4)
#define PUT32 PUT16; VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R5)
#define GET4 FMOVQ (R5), F0
#define STEP4 FMOVQ (R6), F24; FMLALANE(28, 24, 0)
#define PUT4 FMOVQ.P F0, 16(R5)
#define GET2 FMOVD (R5), F0
#define STEP2 FMOVD (R6), F24; FMLALANE(28, 24, 0)
#define PUT2 FMOVD.P F0, 8(R5)
#define GET1 FMOVS (R5), F0
#define STEP1 FMOVS (R6), F24; FMLALANE(28, 24, 0)
#define PUT1 FMOVS.P F0, 4(R5)

// STRIPS does as many strips of the given width as fit in the R0 columns left,
// holding each in registers while it goes down B.
#define STRIPS(width, GET, STEP, PUT, across, down, done) \
across:                       \
	CMP   $width, R0;         \
	BLT   done;               \
	GET;                      \
	MOVD  R3, R6;             \
	MOVD  ZR, R7;             \
down:                         \
	FMOVS (R2)(R7<<2), F28;   \
	STEP;                     \
	ADD   R4<<2, R6;          \
	ADD   $1, R7;             \
	CMP   R1, R7;             \
	BLT   down;               \
	PUT;                      \
	ADD   $(4*width), R3;     \
	SUB   $width, R0;         \
	B     across;             \
done:

// func rowFast(n, k int, a, b *float32, ldb int, c *float32)
TEXT ·rowFast(SB), NOSPLIT, $0-48
	MOVD n+0(FP), R0
	MOVD k+8(FP), R1
	MOVD a+16(FP), R2
	MOVD b+24(FP), R3
	MOVD ldb+32(FP), R4
	MOVD c+40(FP), R5
	STRIPS(32, GET32, STEP32, PUT32, across32, down32, done32)
	STRIPS(16, GET16, STEP16, PUT16, across16, down16, done16)
	STRIPS(4, GET4, STEP4, PUT4, across4, down4, done4)
	STRIPS(2, GET2, STEP2, PUT2, across2, down2, done2)
	STRIPS(1, GET1, STEP1, PUT1, across1, down1, done1)
	RET
