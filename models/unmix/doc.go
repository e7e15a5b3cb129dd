// Package unmix finds the mixture of endmembers nearest to a spectrum, by least
// squares: unconstrained (ULS), non-negative (NNLS), or non-negative and summing
// to 1 (FCLS).
package unmix
