// Set.Compact in compact.go. x is in Q1, and x times a line's scale in Q8.

#define TERM(word, i) VFLOAT(word, word); VLOAD(i*VECTOR, P3, Q0); VFMA(word, Q8, Q0); VSTORE(Q0, i*VECTOR, P3)

KERNEL(const_atCompact, compact)
	VSPLAT(compactCall_x, ARGS, Q1)
	GET(compactCall_words, P1)
	GET(compactCall_scales, P2)
	GET(compactCall_sums, P3)
	GET(compactCall_next, G5)
	GET(compactCall_lines, G4)
	SET(0, G2)

line:
	VLOAD(0, P1, Q4); VLOAD(VECTOR, P1, Q5); VLOAD(2*VECTOR, P1, Q6)
	FETCH(G5)
	VSPLAT(0, P2, Q8); VMUL(Q1, Q8, Q8)
	VLEFT(Q4, 24, Q7)
	VLEFT(Q5, 24, Q9); VRIGHT(Q9, 8, Q9); VPLUS(Q7, Q9, Q7)
	VLEFT(Q6, 24, Q9); VRIGHT(Q9, 16, Q9); VPLUS(Q7, Q9, Q7)
	TERM(Q4, 0); TERM(Q5, 1); TERM(Q6, 2); TERM(Q7, 3)
	PLUSN(4, P2); PLUSN(3*VECTOR, P1); PLUSN(3*VECTOR, G5); PLUSN(4*VECTOR, P3); PLUSN(1, G2)
	IFLESS(G2, G4, line)
	DONE
