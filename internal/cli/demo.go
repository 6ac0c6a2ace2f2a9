package cli

import (
	"errors"
	"fmt"
	"net"
	"os"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tour"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Take a scripted tour, which needs no agent, key or network",
		Args:  cobra.NoArgs,
	}
	flags := addSessionFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		// An agent that starts here later should not resume the tour.
		if opts.Session == "" {
			scratch, err := os.MkdirTemp("", "easel-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(scratch)
			opts.Project = store.NewProject(scratch, opts.Project.Root)
			opts.Extensions.Home, opts.Extensions.CopilotHome = scratch, scratch
		}
		a, err := app.Start(opts)
		if err != nil {
			return err
		}
		if _, err := a.Desk().Link(); err != nil {
			return errors.Join(err, a.Close())
		}
		fmt.Fprintln(opts.Stderr, "This is a scripted tour. Press Ctrl-C to end it.")

		client, server := net.Pipe()
		var serving sync.WaitGroup
		serving.Go(func() {
			defer server.Close()
			_ = a.Tools.Serve(cmd.Context(), server, server) // the tour sees any failure as its own
		})
		err = tour.Run(cmd.Context(), &mcp.IOTransport{Reader: client, Writer: client})
		serving.Wait()
		return errors.Join(err, a.Close())
	}
	return cmd
}
