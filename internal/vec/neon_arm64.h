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

#define FMAX4(m, n, d) NEON(0x4E20F400, m, n, d)
#define FMLA4(m, n, d) NEON(0x4E20CC00, m, n, d) // d += n * m
#define FMLS4(m, n, d) NEON(0x4EA0CC00, m, n, d) // d -= n * m
#define MOV4(n, d) NEON(0x4EA01C00, n, n, d)
#define ADD4(m, n, d) NEON(0x4EA08400, m, n, d) // as integers
#define SHL4(bits, n, d) NEON(0x4F005400, 32+bits, n, d)
#define FRINTN4(n, d) NEON(0x4E218800, 0, n, d) // the nearest whole number
#define FCVTNS4(n, d) NEON(0x4E21A800, 0, n, d) // the same, as an integer

// On two float64 lanes.
#define FCVTL(n, d) NEON(0x0E617800, 0, n, d)  // from the low float32 lanes
#define FCVTL2(n, d) NEON(0x4E617800, 0, n, d) // from the high ones
#define FMUL2(m, n, d) NEON(0x6E60DC00, m, n, d)
