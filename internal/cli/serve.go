package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/web"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the page, and MCP over HTTP, with no agent",
		Long: "Serve the page, and Easel's tools as MCP over HTTP, until you press Ctrl-C.\n" +
			"Call the tools with `easel call`, or give the printed MCP address to any client.",
		Args: cobra.NoArgs,
	}
	flags := addSessionFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		a, err := app.Start(opts)
		if err != nil {
			return err
		}
		if _, err := a.Current().Link(); err != nil {
			return errors.Join(err, a.Close())
		}
		info := a.Current().Info()
		fmt.Fprintf(opts.Stderr, "MCP is at %s?token=%s\n", web.ToolsURL(info.Port), info.Tokens.Caller)
		<-cmd.Context().Done()
		return a.Close()
	}
	return cmd
}
