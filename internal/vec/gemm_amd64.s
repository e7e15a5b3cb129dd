//go:build !purego

#include "textflag.h"

// func packFast(dst *panel, depth int, b *float32, ldb int)
TEXT ·packFast(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ depth+8(FP), CX
	MOVQ b+16(FP), SI
	MOVQ ldb+24(FP), DX

loop:
	VMOVUPS    (SI), Y0
	VMOVUPS    32(SI), Y1
	PREFETCHT1 128(SI)      // the next panel, at any alignment
	VMOVUPS    Y0, (DI)
	VMOVUPS    Y1, 32(DI)
	LEAQ       (SI)(DX*4), SI
	ADDQ       $64, DI
	DECQ       CX
	JNZ        loop
	VZEROUPPER
	RET

// TILE walks the rows of C from BX, with their two registers each.
#define TILE(OP) OP(Y0, Y1); OP(Y2, Y3); OP(Y4, Y5); OP(Y6, Y7); OP(Y8, Y9); OP(Y10, Y11)
#define LOADROW(l, r) VMOVUPS (BX), l; VMOVUPS 32(BX), r; LEAQ (BX)(DX*4), BX
#define STOREROW(l, r) VMOVUPS l, (BX); VMOVUPS r, 32(BX); LEAQ (BX)(DX*4), BX
#define ADDROW(a, t, l, r) VBROADCASTSS a, t; VFMADD231PS Y12, t, l; VFMADD231PS Y13, t, r

// func tileFast(depth int, a *float32, lda int, b *panel, c *float32, ldc int)
TEXT ·tileFast(SB), NOSPLIT, $0-48
	MOVQ depth+0(FP), CX
	MOVQ a+8(FP), SI
	MOVQ lda+16(FP), AX
	MOVQ b+24(FP), DI
	MOVQ c+32(FP), BX
	MOVQ ldc+40(FP), DX
	LEAQ (SI)(AX*8), R8
	LEAQ (R8)(AX*4), R8 // the fourth row of A
	TILE(LOADROW)
	PCALIGN $32

loop:
	VMOVUPS (DI), Y12
	VMOVUPS 32(DI), Y13
	ADDROW((SI), Y14, Y0, Y1)
	ADDROW((SI)(AX*4), Y15, Y2, Y3)
	ADDROW((SI)(AX*8), Y14, Y4, Y5)
	ADDROW((R8), Y15, Y6, Y7)
	ADDROW((R8)(AX*4), Y14, Y8, Y9)
	ADDROW((R8)(AX*8), Y15, Y10, Y11)
	ADDQ    $4, SI
	ADDQ    $4, R8
	ADDQ    $64, DI
	DECQ    CX
	JNZ     loop

	MOVQ c+32(FP), BX
	TILE(STOREROW)
	VZEROUPPER
	RET

// EACHn applies OP(offset, register) across n elements.
#define EACH8(OP) OP(0, Y0)
#define EACH16(OP) EACH8(OP); OP(32, Y1)
#define EACH32(OP) EACH16(OP); OP(64, Y2); OP(96, Y3)
#define EACH64(OP) EACH32(OP); OP(128, Y4); OP(160, Y5); OP(192, Y6); OP(224, Y7)

#define LOAD(o, y) VMOVUPS o(DI), y
#define ADD(o, y) VFMADD231PS o(R9), Y8, y
#define STORE(o, y) VMOVUPS y, o(DI)

// The same under the mask in Y10, which keeps the other lanes out of memory.
#define LOADSOME(o, y) VMASKMOVPS o(DI), Y10, y
#define ADDSOME(o, y) VMASKMOVPS o(R9), Y10, Y9; VFMADD231PS Y9, Y8, y
#define STORESOME(o, y) VMASKMOVPS y, Y10, o(DI)

// STRIP holds a run of c in registers while it goes down B.
#define STRIP(EACH, GET, STEP, PUT, down) \
	EACH(GET);                   \
	MOVQ BX, R9;                 \
	XORQ AX, AX;                 \
down:                            \
	VBROADCASTSS (SI)(AX*4), Y8; \
	EACH(STEP);                  \
	LEAQ (R9)(DX*4), R9;         \
	INCQ AX;                     \
	CMPQ AX, R8;                 \
	JLT  down;                   \
	EACH(PUT)

// STRIPS does as many strips of the given width as fit in the CX columns left.
#define STRIPS(width, EACH, across, down, done) \
across:                                  \
	CMPQ CX, $width;                     \
	JLT  done;                           \
	STRIP(EACH, LOAD, ADD, STORE, down); \
	ADDQ $(4*width), BX;                 \
	ADDQ $(4*width), DI;                 \
	SUBQ $width, CX;                     \
	JMP  across;                         \
done:

// func rowFast(n, k int, a, b *float32, ldb int, c *float32)
TEXT ·rowFast(SB), NOSPLIT, $0-48
	MOVQ n+0(FP), CX
	MOVQ k+8(FP), R8
	MOVQ a+16(FP), SI
	MOVQ b+24(FP), BX
	MOVQ ldb+32(FP), DX
	MOVQ c+40(FP), DI
	STRIPS(64, EACH64, across64, down64, done64)
	STRIPS(32, EACH32, across32, down32, done32)
	STRIPS(16, EACH16, across16, down16, done16)
	STRIPS(8, EACH8, across8, down8, done8)
	TESTQ CX, CX
	JZ    done

	// A byte of ones for each column left, widened to a lane each.
	SHLQ      $3, CX
	MOVQ      $1, AX
	SHLQ      CX, AX
	DECQ      AX
	VMOVQ     AX, X10
	VPMOVSXBD X10, Y10
	STRIP(EACH8, LOADSOME, ADDSOME, STORESOME, down)

done:
	VZEROUPPER
	RET
