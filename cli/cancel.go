package cli

import (
	"cmp"
	"context"
	"time"
)

// grace is how long cancelled work gets to end by itself.
const grace = 200 * time.Millisecond

// promptly returns soon after a cancellation even while work cannot notice it, as when a reference is computed.
func promptly[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, cmp.Or(ctx.Err(), err)
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-time.After(grace):
	}
	return none, ctx.Err()
}
