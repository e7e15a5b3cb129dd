// Package photos fits cover to an encoder's features, from labelled folders or
// point annotations, and says which other photos are most worth labelling.
//
// The fit is a multinomial logistic regression from a tile's features to the
// labels in it. The reported error comes from nested cross-validation by photo:
// the penalty and the colour balance are chosen within each fold's training
// photos, so no held-out photo has any say in the model that is scored on it.
package photos
