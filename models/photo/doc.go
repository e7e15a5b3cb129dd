// Package photo turns a picture of the seabed into class shares: it decodes,
// gates, balances colour, encodes and classifies.
//
// An encoder gives a row of features for each tile of a picture. The built-in
// one has tiles of 8 pixels, and an ONNX network sees the picture as one tile.
// Cover is the mean over the tiles of each class's probability.
package photo
