// Sum.Run in sum.go, on the macros of tile.h. G2 counts along A, by G5.

#define ROWOF(matrix, stride) \
	GET(stride, G1); BYTES(G1); GET(Sum_row, G0); TIMES(G1, G0); PLUSFIELD(matrix, G0)

#define SUM(rows, ROWS, LOAD, STORE, EACH) \
	GET(Sum_last, G6);                     \
	GET(Sum_AStep, G5);                    \
tile:                                      \
	ROWOF(Sum_start, Sum_startStride);     \
	ROWS(MOVEROW, LOAD);                   \
	ROWOF(Sum_A, Sum_AStride);             \
	ROWS(AIM, 0);                          \
	GET(Sum_BStride, G1);                  \
	BYTES(G1);                             \
	GET(Sum_Terms, G3);                    \
term:                                      \
	GET32(4, G3, G4);                      \
	GET(Sum_B, G0);                        \
	ELEMENT(G0, G4, G0);                   \
	GET32(0, G3, G2);                      \
	GET(Sum_span, G4);                     \
	PLUS(G2, G4);                          \
	PCALIGN $32;                           \
step:                                      \
	LOAD(G0, Q12, Q13, Q28, Q29);          \
	ROWS(MULTIPLY, EACH);                  \
	PLUS(G1, G0);                          \
	PLUS(G5, G2);                          \
	IFLESS(G2, G4, step);                  \
	PLUSN(8, G3);                          \
	GET(Sum_termBytes, G4);                \
	PLUSFIELD(Sum_Terms, G4);              \
	IFLESS(G3, G4, term);                  \
	ROWOF(Sum_C, Sum_CStride);             \
	ROWS(MOVEROW, STORE);                  \
	GET(Sum_row, G2);                      \
	PLUSN(rows, G2);                       \
	PUT(G2, Sum_row);                      \
	GET(Sum_end, G4);                      \
	IFLESS(G2, G4, tile);                  \
	DONE

#define SUMS(place, a, b, c, d, e, f, LOAD, STORE, EACH)  \
	KERNEL(place+0, a); SUM(1, ROWS1, LOAD, STORE, EACH); \
	KERNEL(place+1, b); SUM(2, ROWS2, LOAD, STORE, EACH); \
	KERNEL(place+2, c); SUM(3, ROWS3, LOAD, STORE, EACH); \
	KERNEL(place+3, d); SUM(4, ROWS4, LOAD, STORE, EACH); \
	KERNEL(place+4, e); SUM(5, ROWS5, LOAD, STORE, EACH); \
	KERNEL(place+5, f); SUM(6, ROWS6, LOAD, STORE, EACH)
