// Package cli is Easel's command line, a file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/logfile"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/wrap"
)

// signalEcho is the time within which another signal counts as a copy of the first.
const signalEcho = 500 * time.Millisecond

// Main runs the command in [os.Args] and returns the exit code.
func Main() int {
	if home, err := stateDir(); err == nil {
		// This also takes what net/http logs, such as a handler's panic.
		slog.SetDefault(slog.New(slog.NewMultiHandler(slog.NewTextHandler(logfile.In(home), nil), slog.NewTextHandler(os.Stderr, nil))).
			With("pid", os.Getpid()))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second signal ends the process at once, unless it is the first one again: Ctrl-C also reaches a launcher
	// such as npx, which passes it on.
	context.AfterFunc(ctx, func() { safe.AfterFunc(signalEcho, stop) })
	// A write to an agent that has gone should fail, not end the process before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	root := &cobra.Command{
		Use:           "easel",
		Short:         "A canvas in your browser, for any coding agent",
		Long:          "A canvas in your browser, for any coding agent. With no command, this is `easel chat`.",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	runChat(root)
	root.AddCommand(chatCommand(), mcpCommand(), demoCommand(), serveCommand(), callCommand(), setupCommand(),
		doctorCommand(), bridgeCommand(), openCommand(), sessionsCommand(), exportCommand(), extCommand(), reviewCommand(), planHookCommand(),
		wrapCommand())
	if err := root.ExecuteContext(ctx); errors.Is(err, errNotApproved) {
		return notApprovedStatus
	} else if status, passed := errors.AsType[wrap.ExitError](err); passed {
		return int(status)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "easel:", err)
		return 1
	}
	return 0
}

// version returns the module's version, which the Go tool takes from the tag or commit that it built.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
