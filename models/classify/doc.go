// Package classify turns labels and the features of cells into habitat classes,
// and measures how well.
//
// The labels in a cell are pooled into class proportions. A [Learner] makes a
// [Model] from labels, and does all its balancing and tuning on those alone, so
// [CrossValidate] never lets a held-out label reach it. Given one seed, every
// result is the same at any number of threads.
package classify
