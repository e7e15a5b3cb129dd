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
#include "sum.h"

TILES(const_atTile+0, tile1x1, tile2x1, tile3x1, tile4x1, tile5x1, tile6x1, LOAD1, STORE1, EACH1, RESIDUAL1)
SUMS(const_atSum+0, sum1x1, sum2x1, sum3x1, sum4x1, sum5x1, sum6x1, LOAD1, STORE1, EACH1)
TILES(const_atTile+12, tile1x2, tile2x2, tile3x2, tile4x2, tile5x2, tile6x2, LOAD2, STORE2, EACH2, RESIDUAL2)
SUMS(const_atSum+12, sum1x2, sum2x2, sum3x2, sum4x2, sum5x2, sum6x2, LOAD2, STORE2, EACH2)

GLOBL kernels<>(SB), RODATA, $(8*const_atEnd)
