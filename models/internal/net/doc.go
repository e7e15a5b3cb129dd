// Package net trains convolutional networks on square images.
//
// A tensor holds, pixel after pixel, a matrix with a row for each image of the
// batch and a column for each channel. A convolution is then a list of links
// from one pixel to another, each a matrix product, and its transpose and both
// its gradients are the same list read in other orders. Nothing is padded or
// unfolded, and a tap that falls outside the image costs nothing.
//
// Work is cut into jobs by the network's shape alone, and each sum is made by
// one job in one order, so the number of threads changes no bit.
package net
