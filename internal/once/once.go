// Package once helps the command line and package cxx to build each thing once, while a sweep asks side by side.
package once

import "sync"

// A Map holds what has been made, or why it could not be. The zero value is empty.
type Map[T any] struct{ made sync.Map }

// Get returns what the first call for a key makes.
func (m *Map[T]) Get(key string, makeIt func() (T, error)) (T, error) {
	once, _ := m.made.LoadOrStore(key, sync.OnceValues(makeIt))
	return once.(func() (T, error))() // nothing else is stored
}
