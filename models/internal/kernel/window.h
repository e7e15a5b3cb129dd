// Window.Run in window.go. G6 is the byte offset of a vector of channels, and
// G5 that of the last.

#define AIM(F, i, p, s, a, b, c, d) COPY(G0, p); PLUS(G1, G0)
#define BEGIN(F, i, p, s, a, b, c, d) VCOPY(Q12, a)
#define GATHER(TAKE, i, p, s, a, b, c, d) VLOADX(p, G2, s); TAKE(s, a)
#define FINISH(F, i, p, s, a, b, c, d) BOUND(0, 0, a); VSTOREX(a, G0, G6); PLUS(G1, G0)

#define WEIGHT GET32(4, G3, G1); ELEMENT(G0, G1, G1); VLOADX(G1, G6, Q12)
#define WEIGH(x, sum) VFMA(x, Q12, sum)
#define NOWEIGHT
#define LARGER(x, top) VMAX(x, top, top)

#define WINDOW(pixels, ROWS, PREPARE, TAKE) \
	GET(Window_last, G5);                   \
group:                                      \
	GET(Window_Step, G1);                   \
	BYTES(G1);                              \
	GET(Window_pixel, G0);                  \
	TIMES(G1, G0);                          \
	PLUSFIELD(Window_In, G0);               \
	ROWS(AIM, 0);                           \
	SET(0, G6);                             \
vector:                                     \
	GET(Window_Start, G0);                  \
	VLOADX(G0, G6, Q12);                    \
	ROWS(BEGIN, 0);                         \
	GET(Window_Weights, G0);                \
	GET(Window_Taps, G3);                   \
	GET(Window_tapBytes, G4);               \
	PLUS(G3, G4);                           \
tap:                                        \
	GET32(0, G3, G2);                       \
	ELEMENT(G6, G2, G2);                    \
	PREPARE;                                \
	ROWS(GATHER, TAKE);                     \
	PLUSN(8, G3);                           \
	IFLESS(G3, G4, tap);                    \
	VSPLAT(Window_Low, ARGS, Q14);          \
	VSPLAT(Window_High, ARGS, Q15);         \
	GET(Window_Channels, G1);               \
	BYTES(G1);                              \
	GET(Window_pixel, G0);                  \
	TIMES(G1, G0);                          \
	PLUSFIELD(Window_Out, G0);              \
	ROWS(FINISH, 0);                        \
	COPY(G6, G2);                           \
	PLUSN(VECTOR, G6);                      \
	IFLESS(G6, G5, vector);                 \
	COPY(G5, G6);                           \
	IFLESS(G2, G5, vector);                 \
	GET(Window_pixel, G2);                  \
	PLUSN(pixels, G2);                      \
	PUT(G2, Window_pixel);                  \
	GET(Window_end, G4);                    \
	IFLESS(G2, G4, group);                  \
	DONE

KERNEL(const_atWeighted+0, weighted1); WINDOW(1, ROWS1, WEIGHT, WEIGH)
KERNEL(const_atWeighted+1, weighted2); WINDOW(2, ROWS2, WEIGHT, WEIGH)
KERNEL(const_atWeighted+2, weighted3); WINDOW(3, ROWS3, WEIGHT, WEIGH)
KERNEL(const_atWeighted+3, weighted4); WINDOW(4, ROWS4, WEIGHT, WEIGH)
KERNEL(const_atWeighted+4, weighted5); WINDOW(5, ROWS5, WEIGHT, WEIGH)
KERNEL(const_atWeighted+5, weighted6); WINDOW(6, ROWS6, WEIGHT, WEIGH)

KERNEL(const_atLargest+0, largest1); WINDOW(1, ROWS1, NOWEIGHT, LARGER)
KERNEL(const_atLargest+1, largest2); WINDOW(2, ROWS2, NOWEIGHT, LARGER)
KERNEL(const_atLargest+2, largest3); WINDOW(3, ROWS3, NOWEIGHT, LARGER)
KERNEL(const_atLargest+3, largest4); WINDOW(4, ROWS4, NOWEIGHT, LARGER)
KERNEL(const_atLargest+4, largest5); WINDOW(5, ROWS5, NOWEIGHT, LARGER)
KERNEL(const_atLargest+5, largest6); WINDOW(6, ROWS6, NOWEIGHT, LARGER)
