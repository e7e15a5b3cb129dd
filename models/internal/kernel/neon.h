// The macros of x86.h, for NEON. Registers are numbers, because Go's assembler
// lacks most of these instructions. R14 and V31 are the macros' own.

#define ARGS 0
#define P0 1
#define P1 2
#define P2 3
#define P3 4
#define P4 5
#define P5 6
#define G0 7
#define G1 8
#define G2 9
#define G3 10
#define G4 11
#define G5 12
#define G6 13

#define DONE RET

#define GET(field, r) MOVD field(R0), R(r)
#define PUT(r, field) MOVD R(r), field(R0)
#define GET32(offset, base, r) MOVW (offset)(R(base)), R(r)
#define SET(n, r) MOVD $(n), R(r)
#define COPY(a, r) MOVD R(a), R(r)
#define PLUS(a, r) ADD R(a), R(r)
#define PLUSN(n, r) ADD $(n), R(r)
#define PLUSFIELD(field, r) MOVD field(R0), R14; ADD R14, R(r)
#define TIMES(a, r) MUL R(a), R(r)
#define BYTES(r) LSL $2, R(r)
#define ELEMENT(base, i, r) ENCODE(0x8B000800, base, i, r) // add r, base, i, lsl 2
#define IFLESS(a, b, label) CMP R(b), R(a); BLT label
#define IFZERO(a, label) CBZ R(a), label
#define GOTO(label) B label
#define FETCH(base) PRFM 0(R(base)), PLDL2KEEP

#define ENCODE(op, n, m, d) WORD $((op) | (m)<<16 | (n)<<5 | (d))

#define VLOAD(offset, base, v) FMOVQ (offset)(R(base)), F(v)
#define VLOADX(base, bytes, v) ENCODE(0x3CE06800, base, bytes, v)
#define VSTORE(v, offset, base) FMOVQ F(v), (offset)(R(base))
#define VSTOREX(v, base, bytes) ENCODE(0x3CA06800, base, bytes, v)
#define VSPLAT(offset, base, v) ADD $(offset), R(base), R14; ENCODE(0x4D40C800, 14, 0, v) // ld1r
#define VCOPY(a, d) ENCODE(0x4EA01C00, a, a, d)
#define VADD(a, b, d) ENCODE(0x4E20D400, a, b, d)
#define VSUB(a, b, d) ENCODE(0x4EA0D400, a, b, d)
#define VMUL(a, b, d) ENCODE(0x6E20DC00, a, b, d)
#define VDIV(a, b, d) ENCODE(0x6E20FC00, a, b, d)
#define VMAX(a, b, d) ENCODE(0x4E20F400, a, b, d)
#define VMIN(a, b, d) ENCODE(0x4EA0F400, a, b, d)
#define VFMA(a, b, d) ENCODE(0x4E20CC00, a, b, d)
#define VFMS(a, b, d) ENCODE(0x4EA0CC00, a, b, d)
#define VHORNER(x, c, d) VCOPY(c, 31); VFMA(d, x, 31); VCOPY(31, d)

#define VLEFT(a, bits, d) ENCODE(0x4F005400, a, 32+bits, d)
#define VRIGHT(a, bits, d) ENCODE(0x6F000400, a, 64-bits, d)
#define VPLUS(a, b, d) ENCODE(0x4EA08400, a, b, d)
#define VFLOAT(a, d) ENCODE(0x4E21D800, a, 0, d)

#define SCALAR(base, i, s) ENCODE(0xBC607800, base, i, s) // ldr s, [base, i, lsl 2]
#define VFMAS(a, s, d) ENCODE(0x4F801000, a, s, d)        // fmla by lane 0
