package gateway

import (
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	mathrand "math/rand/v2"
	"net"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const (
	// The shared port lies above those that browsers block and most programs use, and below those that systems hand out.
	firstPort, ports = 10_240, 9_760
	// lingering is how long the last holder's port may stay taken after its lock is free.
	lingering              = 500 * time.Millisecond
	firstRetry, slowestTry = 5 * time.Millisecond, 500 * time.Millisecond
)

// share takes part until the gateway is closed. A holder that was stopped would keep the port, and every session would hang.
func (g *Gateway) share() {
	for g.ctx.Err() == nil {
		ctx, stop := untilSuspended(g.ctx)
		if !g.cfg.Suspends {
			ctx = g.ctx
		}
		g.takePart(ctx)
		<-ctx.Done()
		if stop(); g.ctx.Err() == nil {
			suspend()
		}
	}
}

// takePart holds the shared port or waits for its holder to end, over and over, until ctx ends.
func (g *Gateway) takePart(ctx context.Context) {
	lock := flock.New(g.folder.path("holder.lock"))
	defer lock.Close()
	for wait, since := firstRetry, time.Now(); ; wait = min(wait*2, slowestTry) {
		if mine, _ := lock.TryLock(); mine {
			if err := g.hold(ctx); err != nil {
				slog.Warn("the shared port could not be held", "error", err)
				g.settle(0, false)
			}
			return
		}
		if g.follow(ctx) {
			wait, since = firstRetry, time.Now()
		} else if time.Since(since) >= patience {
			g.settle(0, false)
		}
		if !pause(ctx, wait) {
			return
		}
	}
}

// settle records the shared port, or with 0 that nobody who has proved itself holds it.
func (g *Gateway) settle(port int, evicted bool) {
	g.mu.Lock()
	moved := g.shared != 0 && g.shared != port
	g.shared = port
	select {
	case <-g.settled:
	default:
		close(g.settled)
	}
	g.mu.Unlock()
	if (moved || evicted) && g.cfg.Moved != nil {
		g.cfg.Moved(evicted)
	}
}

func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// follow returns when the holder has ended. It reports false if there was none.
func (g *Gateway) follow(ctx context.Context) bool {
	k, err := g.folder.readKeys()
	if err != nil {
		return false
	}
	conn, err := g.secret.dial(ctx, k.Port, "")
	if err != nil {
		return false
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	g.settle(k.Port, false)
	_, _ = io.Copy(io.Discard, conn) // the system closes it however the holder ends
	g.mu.Lock()
	defer g.mu.Unlock()
	g.settled = make(chan struct{})
	return true
}

// hold serves the shared port until ctx ends. The caller has the holder's lock, so whoever else is on the port is
// a stranger. Easel then moves, and takes back the owner's token, which a tab may have shown to a page of theirs.
func (g *Gateway) hold(ctx context.Context) error {
	k, err := g.folder.readKeys()
	if err != nil {
		return err
	}
	var listeners []net.Listener
	for start := time.Now(); k.Port != 0 && time.Since(start) < lingering; {
		if listeners, err = listenLoopback(k.Port); err == nil {
			break
		} else if !pause(ctx, firstRetry) {
			return nil
		}
	}
	evicted := listeners == nil && k.Port != 0
	if listeners == nil {
		if listeners, err = listenAnywhere(func() int { return firstPort + mathrand.IntN(ports) }); err != nil {
			return err
		}
	}
	s := &server{port: portOf(listeners[0])}
	g.serve(ctx, s, append(listeners, g.listenOnSocket()...))
	defer s.close()
	if s.port != k.Port {
		_, err = g.folder.changeKeys(func(k *keys) {
			if k.Port = s.port; evicted {
				k.Owner = rand.Text()
			}
		})
		if err != nil {
			return err
		}
	}
	g.settle(s.port, evicted)
	g.sweep()
	<-ctx.Done()
	return nil
}

// listenOnSocket returns no listener where the system has no Unix sockets, or the path is too long for one.
func (g *Gateway) listenOnSocket() []net.Listener {
	_ = os.Remove(g.folder.socket()) // the last holder may have left it
	l, err := net.Listen("unix", g.folder.socket())
	if err != nil {
		slog.Debug("there is no socket beside the shared port", "error", err)
		return nil
	}
	return []net.Listener{l}
}
