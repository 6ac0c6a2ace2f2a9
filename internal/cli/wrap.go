package cli

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/mcpapp"
	"github.com/easel/easel/internal/wrap"
)

func wrapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wrap -- COMMAND...",
		Short: "Stand in front of another MCP server, and show its apps",
		Long: "Stand in front of another MCP server, pass everything through, and show its MCP Apps on the page.\n" +
			"An agent runs this in place of the server. `easel setup AGENT --wrap SERVER` arranges that.",
		Example: "  easel wrap -- npx -y @modelcontextprotocol/server-pdf --stdio",
		Args:    cobra.MinimumNArgs(1),
	}
	cmd.Flags().SetInterspersed(false)
	flags := addSessionFlags(cmd, "no-open", "public-url")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// A fault on Easel's side must not keep the server from working, so it is reported when an app is to be shown.
		opts, fault := flags.options(cmd)
		server, err := wrap.Command(args, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		host := &app.AppHost{Options: opts, Fault: fault}
		key := fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(args, "\x00"))))
		err = wrap.Run(cmd.Context(), wrap.Config{
			In: polledStdin(), Out: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(),
			Server: server, Identity: mcpapp.Server{Name: filepath.Base(args[0]), Key: key}, Join: host.Join,
		})
		if failure := host.Close(); failure != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "easel:", failure)
		}
		return err
	}
	return cmd
}
