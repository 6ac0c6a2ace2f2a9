package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
)

func mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve Easel's tools to an agent, over MCP on standard input and output",
		Args:  cobra.NoArgs,
	}
	flags := addSessionFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		opts.AnyPort = true
		a, err := app.Start(opts)
		if err != nil {
			return err
		}
		err = a.Tools.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		return errors.Join(err, a.Close())
	}
	return cmd
}
