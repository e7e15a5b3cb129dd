//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "x86.h"

// func callAVX2(kernel int, args unsafe.Pointer)
TEXT ·callAVX2(SB), NOSPLIT, $0-16
	MOVQ kernel+0(FP), AX
	MOVQ args+8(FP), DI
	LEAQ kernels<>(SB), BX
	MOVQ (BX)(AX*8), AX
	JMP  AX

#define VECTOR 32 // bytes

#define Q0 Y0
#define Q1 Y1
#define Q2 Y2
#define Q3 Y3
#define Q4 Y4
#define Q5 Y5
#define Q6 Y6
#define Q7 Y7
#define Q8 Y8
#define Q9 Y9
#define Q10 Y10
#define Q11 Y11
#define Q12 Y12
#define Q13 Y13
#define Q14 Y14
#define Q15 Y15

#include "kernels.h"
