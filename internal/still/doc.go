// Package still finds picture files, in streams and by name, without decoding them.
package still
