// Every kernel, in the macros of the file that includes this one. A kernel finds
// its Go structure at ARGS, and has the registers P0-P5, G0-G6 and Q0-Q15.

#define KERNEL(place, name) \
	DATA kernels<>+(8*(place))(SB)/8, $name<>(SB); \
	TEXT name<>(SB), NOSPLIT, $0

// ROWSn does OP for each of n rows: its number, its pointer, a spare register
// and its four sums. F is passed through. AVX2 uses only the first two sums.
#define ROWS1(OP, F) OP(F, 0, P0, Q14, Q0, Q1, Q16, Q17)
#define ROWS2(OP, F) ROWS1(OP, F); OP(F, 1, P1, Q15, Q2, Q3, Q18, Q19)
#define ROWS3(OP, F) ROWS2(OP, F); OP(F, 2, P2, Q14, Q4, Q5, Q20, Q21)
#define ROWS4(OP, F) ROWS3(OP, F); OP(F, 3, P3, Q15, Q6, Q7, Q22, Q23)
#define ROWS5(OP, F) ROWS4(OP, F); OP(F, 4, P4, Q14, Q8, Q9, Q24, Q25)
#define ROWS6(OP, F) ROWS5(OP, F); OP(F, 5, P5, Q15, Q10, Q11, Q26, Q27)

// BOUND keeps a sum between Q14 and Q15.
#define BOUND(row, s, sum) VMAX(sum, Q14, sum); VMIN(sum, Q15, sum)

#include "window.h"
#include "pointwise.h"
#include "winograd.h"
#include "compact.h"
#include "tile.h"

GLOBL kernels<>(SB), RODATA, $(8*const_atEnd)
