package gateway

import "context"

// Windows suspends no process from the keyboard.

func untilSuspended(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithCancel(ctx)
}

func suspend() {}
