// Package chain runs a site's spectral models as their cards direct, so that
// whoever made them, the caller sees the same things: reflectance on the site's
// wavelengths, features with zero mean and unit variance over the library, and
// fractions in the order of the site's classes.
package chain
