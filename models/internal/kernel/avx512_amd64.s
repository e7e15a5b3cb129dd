//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "x86.h"

// func callAVX512(kernel int, args unsafe.Pointer)
TEXT ·callAVX512(SB), NOSPLIT, $0-16
	MOVQ kernel+0(FP), AX
	MOVQ args+8(FP), DI
	LEAQ kernels<>(SB), BX
	MOVQ (BX)(AX*8), AX
	JMP  AX

#define VECTOR 64 // bytes

#define Q0 Z0
#define Q1 Z1
#define Q2 Z2
#define Q3 Z3
#define Q4 Z4
#define Q5 Z5
#define Q6 Z6
#define Q7 Z7
#define Q8 Z8
#define Q9 Z9
#define Q10 Z10
#define Q11 Z11
#define Q12 Z12
#define Q13 Z13
#define Q14 Z14
#define Q15 Z15
#define Q16 Z16
#define Q17 Z17
#define Q18 Z18
#define Q19 Z19
#define Q20 Z20
#define Q21 Z21
#define Q22 Z22
#define Q23 Z23
#define Q24 Z24
#define Q25 Z25
#define Q26 Z26
#define Q27 Z27
#define Q28 Z28
#define Q29 Z29

#include "kernels.h"
#include "wide.h"
