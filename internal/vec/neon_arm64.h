// Instructions on four float32 lanes that Go's assembler lacks. Operands are
// register numbers, in Go's order: d = n op m.

#define NEON(op, m, n, d) WORD $(op | (m)<<16 | (n)<<5 | (d))

#define FADD4(m, n, d) NEON(0x4E20D400, m, n, d)
#define FSUB4(m, n, d) NEON(0x4EA0D400, m, n, d)
#define FMUL4(m, n, d) NEON(0x6E20DC00, m, n, d)
#define FMIN4(m, n, d) NEON(0x4EA0F400, m, n, d)  // a NaN passes
#define FCMGT4(m, n, d) NEON(0x6EA0E400, m, n, d) // ones where n > m
#define FADDP4(m, n, d) NEON(0x6E20D400, m, n, d) // sums of neighbours
#define BIC4(m, n, d) NEON(0x4E601C00, m, n, d)   // n &^ m
#define FSQRT4(n, d) NEON(0x6EA1F800, 0, n, d)
#define SSHR4(bits, n, d) NEON(0x4F000400, 64-bits, n, d)

// d += n * lane 0 of m
#define FMLALANE(m, n, d) NEON(0x4F801000, m, n, d)
