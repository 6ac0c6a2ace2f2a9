//go:build unix

package gateway

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilSuspended returns a context that also ends on Ctrl-Z, which from then on no longer stops the process by itself.
func untilSuspended(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, syscall.SIGTSTP)
}

// suspend stops the process until it is continued.
func suspend() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
		<-continued
	}
}
