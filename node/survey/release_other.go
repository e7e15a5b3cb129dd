//go:build !linux

package survey

import bolt "go.etcd.io/bbolt"

// release does nothing away from the vehicles' Linux boards.
func release(*bolt.Tx) {}
