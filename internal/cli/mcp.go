package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/mcpserver"
	"github.com/easel/easel/internal/setup"
)

func mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve Easel's tools to an agent, over MCP on standard input and output",
		Args:  cobra.NoArgs,
	}
	flags := addSessionFlags(cmd)
	bridged := cmd.Flags().String("bridge", "", "expect the bridge that easel setup has installed in this `agent`")
	dir := cmd.Flags().String("dir", ".", "work in this `folder`, for a client that does not start Easel in the project")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if bridge.Nested() {
			return mcpserver.ServeInert(cmd.Context(), version(), cmd.InOrStdin(), cmd.OutOrStdout())
		}
		if err := os.Chdir(*dir); err != nil {
			return fmt.Errorf("--dir: %w", err)
		}
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		opts.AnyPort, opts.Parent = true, new(bridge.FindOwner())
		if *bridged != "" {
			agent, err := agents.Lookup(*bridged)
			if err != nil {
				return fmt.Errorf("--bridge: %w", err)
			}
			opts.Bridge = &bridge.Config{Agent: agent, Owner: *opts.Parent}
			opts.Extensions.SessionOnly = setup.RunsExtensions(agent, opts.Extensions.CopilotHome, opts.Bridge.Owner.Args)
		}
		a, err := app.Start(opts)
		if err != nil {
			return err
		}
		err = a.MCP.Serve(cmd.Context(), polledStdin(), cmd.OutOrStdout())
		return errors.Join(err, a.Close())
	}
	return cmd
}
