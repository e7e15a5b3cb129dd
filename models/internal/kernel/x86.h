// The macros that the kernels are written in, for both AVX2 and AVX-512. The
// result comes last, and the operands in reading order: VSUB(a, b, d) is d = a − b.

#define ARGS DI
#define P0 R8
#define P1 R9
#define P2 R10
#define P3 R11
#define P4 R12
#define P5 R13
#define G0 AX
#define G1 BX
#define G2 CX
#define G3 DX
#define G4 SI
#define G5 R14
#define G6 R15

#define DONE VZEROUPPER; RET

#define GET(field, r) MOVQ field(ARGS), r
#define PUT(r, field) MOVQ r, field(ARGS)
#define GET32(offset, base, r) MOVLQSX (offset)(base), r
#define SET(n, r) MOVQ $(n), r
#define COPY(a, r) MOVQ a, r
#define PLUS(a, r) ADDQ a, r
#define PLUSN(n, r) ADDQ $(n), r
#define PLUSFIELD(field, r) ADDQ field(ARGS), r
#define TIMES(a, r) IMULQ a, r
#define BYTES(r) SHLQ $2, r
#define ELEMENT(base, i, r) LEAQ (base)(i*4), r
#define IFLESS(a, b, label) CMPQ a, b; JLT label
#define IFZERO(a, label) TESTQ a, a; JZ label
#define GOTO(label) JMP label
#define FETCH(base) PREFETCHT1 (base); PREFETCHT1 64(base)

#define VLOAD(offset, base, v) VMOVUPS (offset)(base), v
#define VLOADX(base, bytes, v) VMOVUPS (base)(bytes*1), v
#define VSTORE(v, offset, base) VMOVUPS v, (offset)(base)
#define VSTOREX(v, base, bytes) VMOVUPS v, (base)(bytes*1)
#define VSPLAT(offset, base, v) VBROADCASTSS (offset)(base), v
#define VCOPY(a, d) VMOVAPS a, d
#define VADD(a, b, d) VADDPS b, a, d
#define VSUB(a, b, d) VSUBPS b, a, d
#define VMUL(a, b, d) VMULPS b, a, d
#define VDIV(a, b, d) VDIVPS b, a, d
#define VMAX(a, b, d) VMAXPS a, b, d // a NaN in a passes
#define VMIN(a, b, d) VMINPS a, b, d
#define VFMA(a, b, d) VFMADD231PS b, a, d  // d += a·b
#define VFMS(a, b, d) VFNMADD231PS b, a, d // d −= a·b
#define VHORNER(x, c, d) VFMADD213PS c, x, d // d = d·x + c

// On lanes of 32-bit integers.
#define VLEFT(a, bits, d) VPSLLD $bits, a, d
#define VRIGHT(a, bits, d) VPSRLD $bits, a, d
#define VPLUS(a, b, d) VPADDD b, a, d
#define VFLOAT(a, d) VCVTDQ2PS a, d

// SCALAR loads base[i] in the form that VFMAS takes as s, for d += a·s.
#define SCALAR(base, i, s) VBROADCASTSS (base)(i*4), s
#define VFMAS(a, s, d) VFMADD231PS s, a, d
