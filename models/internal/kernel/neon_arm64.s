//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "neon.h"

// func callNEON(kernel int, args unsafe.Pointer)
TEXT ·callNEON(SB), NOSPLIT, $0-16
	MOVD kernel+0(FP), R1
	MOVD args+8(FP), R0
	MOVD $kernels<>(SB), R2
	MOVD (R2)(R1<<3), R1
	JMP  (R1)

#define VECTOR 16 // bytes

#define Q0 0
#define Q1 1
#define Q2 2
#define Q3 3
#define Q4 4
#define Q5 5
#define Q6 6
#define Q7 7
#define Q8 8
#define Q9 9
#define Q10 10
#define Q11 11
#define Q12 12
#define Q13 13
#define Q14 14
#define Q15 15
#define Q16 16
#define Q17 17
#define Q18 18
#define Q19 19
#define Q20 20
#define Q21 21
#define Q22 22
#define Q23 23
#define Q24 24
#define Q25 25
#define Q26 26
#define Q27 27
#define Q28 28
#define Q29 29

#include "kernels.h"
#include "wide.h"
