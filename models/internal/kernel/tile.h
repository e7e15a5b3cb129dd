// Set.Tile in tile.go. A row of B is in Q12, Q13, Q28 and Q29. A row's last
// vector lies G6 bytes along, where it may overlap the one before.

#define LOAD1(p, a, b, c, d) VLOAD(0, p, a)
#define LOAD2(p, a, b, c, d) VLOAD(0, p, a); VLOADX(p, G6, b)
#define LOAD3(p, a, b, c, d) VLOAD(0, p, a); VLOAD(VECTOR, p, b); VLOADX(p, G6, c)
#define LOAD4(p, a, b, c, d) VLOAD(0, p, a); VLOAD(VECTOR, p, b); VLOAD(2*VECTOR, p, c); VLOADX(p, G6, d)

#define STORE1(p, a, b, c, d) VSTORE(a, 0, p)
#define STORE2(p, a, b, c, d) VSTORE(a, 0, p); VSTOREX(b, p, G6)
#define STORE3(p, a, b, c, d) VSTORE(a, 0, p); VSTORE(b, VECTOR, p); VSTOREX(c, p, G6)
#define STORE4(p, a, b, c, d) VSTORE(a, 0, p); VSTORE(b, VECTOR, p); VSTORE(c, 2*VECTOR, p); VSTOREX(d, p, G6)

#define EACH1(OP, s, a, b, c, d) OP(Q12, s, a)
#define EACH2(OP, s, a, b, c, d) EACH1(OP, s, a, b, c, d); OP(Q13, s, b)
#define EACH3(OP, s, a, b, c, d) EACH2(OP, s, a, b, c, d); OP(Q28, s, c)
#define EACH4(OP, s, a, b, c, d) EACH3(OP, s, a, b, c, d); OP(Q29, s, d)

#define ADDROW(row, s, sum) VADD(sum, row, sum)

// What is done to each row. MOVEROW walks G0 down a matrix in steps of G1.
#define MOVEROW(MOVE, i, p, s, a, b, c, d) MOVE(G0, a, b, c, d); PLUS(G1, G0)
#define POINT(F, i, p, s, a, b, c, d) GET32(4*i, G3, p); ELEMENT(G4, p, p)
#define MULTIPLY(EACH, i, p, s, a, b, c, d) SCALAR(p, G2, s); EACH(VFMAS, s, a, b, c, d)
#define CLAMP(EACH, i, p, s, a, b, c, d) EACH(BOUND, s, a, b, c, d)
#define RESIDUAL1(G, a, b, c, d) LOAD1(G, Q12, Q13, Q28, Q29); EACH1(ADDROW, Q14, a, b, c, d)
#define RESIDUAL2(G, a, b, c, d) LOAD2(G, Q12, Q13, Q28, Q29); EACH2(ADDROW, Q14, a, b, c, d)
#define RESIDUAL3(G, a, b, c, d) LOAD3(G, Q12, Q13, Q28, Q29); EACH3(ADDROW, Q14, a, b, c, d)
#define RESIDUAL4(G, a, b, c, d) LOAD4(G, Q12, Q13, Q28, Q29); EACH4(ADDROW, Q14, a, b, c, d)

// FIRSTROW points G0 at the tile's first row in a matrix, and G1 is its stride.
#define FIRSTROW(matrix, stride) \
	GET(stride, G1); BYTES(G1); GET(Tile_row, G0); TIMES(G1, G0); PLUSFIELD(matrix, G0)

#define TILE(rows, ROWS, LOAD, STORE, EACH, RESIDUAL) \
	GET(Tile_last, G6);                               \
	GET(Tile_ahead, G5);                              \
	PLUSFIELD(Tile_B, G5);                            \
tile:                                                 \
	FIRSTROW(Tile_Start, Tile_StartStride);           \
	ROWS(MOVEROW, LOAD);                              \
	GET(Tile_Rows, G3);                               \
	GET(Tile_row, G2);                                \
	ELEMENT(G3, G2, G3);                              \
	GET(Tile_A, G4);                                  \
	ROWS(POINT, 0);                                   \
	GET(Tile_B, G0);                                  \
	GET(Tile_BStride, G1);                            \
	BYTES(G1);                                        \
	GET(Tile_Taps, G3);                               \
tap:                                                  \
	GET32(0, G3, G2);                                 \
	GET(Tile_Depth, G4);                              \
	PLUS(G2, G4);                                     \
	PCALIGN $32;                                      \
step:                                                 \
	LOAD(G0, Q12, Q13, Q28, Q29);                     \
	FETCH(G5);                                        \
	ROWS(MULTIPLY, EACH);                             \
	PLUSFIELD(Tile_aheadStep, G5);                    \
	PLUS(G1, G0);                                     \
	PLUSN(1, G2);                                     \
	IFLESS(G2, G4, step);                             \
	PLUSN(4, G3);                                     \
	GET(Tile_tapBytes, G4);                           \
	PLUSFIELD(Tile_Taps, G4);                         \
	IFLESS(G3, G4, tap);                              \
	GET(Tile_Residual, G0);                           \
	IFZERO(G0, store);                                \
	FIRSTROW(Tile_Residual, Tile_CStride);            \
	ROWS(MOVEROW, RESIDUAL);                          \
store:                                                \
	VSPLAT(Tile_Low, ARGS, Q14);                      \
	VSPLAT(Tile_High, ARGS, Q15);                     \
	ROWS(CLAMP, EACH);                                \
	FIRSTROW(Tile_C, Tile_CStride);                   \
	ROWS(MOVEROW, STORE);                             \
	GET(Tile_row, G2);                                \
	PLUSN(rows, G2);                                  \
	PUT(G2, Tile_row);                                \
	GET(Tile_end, G4);                                \
	IFLESS(G2, G4, tile);                             \
	DONE

#define TILES(place, a, b, c, d, e, f, LOAD, STORE, EACH, RESIDUAL)    \
	KERNEL(place+0, a); TILE(1, ROWS1, LOAD, STORE, EACH, RESIDUAL); \
	KERNEL(place+1, b); TILE(2, ROWS2, LOAD, STORE, EACH, RESIDUAL); \
	KERNEL(place+2, c); TILE(3, ROWS3, LOAD, STORE, EACH, RESIDUAL); \
	KERNEL(place+3, d); TILE(4, ROWS4, LOAD, STORE, EACH, RESIDUAL); \
	KERNEL(place+4, e); TILE(5, ROWS5, LOAD, STORE, EACH, RESIDUAL); \
	KERNEL(place+5, f); TILE(6, ROWS6, LOAD, STORE, EACH, RESIDUAL)
