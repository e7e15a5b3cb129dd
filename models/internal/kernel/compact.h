// Set.Compact in compact.go. The sums are in Q0-Q3.

#define TERM(word, sum) VFLOAT(word, word); VFMA(word, Q8, sum)

KERNEL(const_atCompact, compact)
	GET(compactCall_x, P0)
	GET(compactCall_words, P1)
	GET(compactCall_scales, P2)
	GET(compactCall_sums, P3)
	GET(compactCall_depth, G4)
	VLOAD(0, P3, Q0); VLOAD(VECTOR, P3, Q1); VLOAD(2*VECTOR, P3, Q2); VLOAD(3*VECTOR, P3, Q3)
	COPY(P1, G5)
	PLUSN(2048, G5)
	SET(0, G2)

step:
	VLOAD(0, P1, Q4); VLOAD(VECTOR, P1, Q5); VLOAD(2*VECTOR, P1, Q6)
	FETCH(G5)
	VSPLAT(0, P0, Q8); VSPLAT(0, P2, Q9); VMUL(Q8, Q9, Q8)
	VLEFT(Q4, 24, Q7)
	VLEFT(Q5, 24, Q9); VRIGHT(Q9, 8, Q9); VPLUS(Q7, Q9, Q7)
	VLEFT(Q6, 24, Q9); VRIGHT(Q9, 16, Q9); VPLUS(Q7, Q9, Q7)
	TERM(Q4, Q0); TERM(Q5, Q1); TERM(Q6, Q2); TERM(Q7, Q3)
	PLUSN(4, P0); PLUSN(4, P2); PLUSN(3*VECTOR, P1); PLUSN(3*VECTOR, G5); PLUSN(1, G2)
	IFLESS(G2, G4, step)

	VSTORE(Q0, 0, P3); VSTORE(Q1, VECTOR, P3); VSTORE(Q2, 2*VECTOR, P3); VSTORE(Q3, 3*VECTOR, P3)
	DONE
