package cli

import (
	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension/discover"
)

func extCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "ext", Short: "Work with extensions", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(extNewCommand())
	cmd.AddCommand(extListCommand())
	cmd.AddCommand(extDevCommand())
	cmd.AddCommand(extCheckCommand())
	cmd.AddCommand(extTrustCommand())
	cmd.AddCommand(extSwitchCommand("disable", "Stop an extension, in running sessions and later ones", true))
	cmd.AddCommand(extSwitchCommand("enable", "Let a disabled extension run again", false))
	cmd.AddCommand(extRemoveCommand())
	cmd.AddCommand(extShareCommand())
	cmd.AddCommand(extInstallCommand())
	return cmd
}

// scopesOf returns where extensions are sought outside a session.
func scopesOf(opts app.Options) discover.Scopes {
	return discover.Scopes{Project: opts.Project.Root, CopilotHome: opts.Extensions.CopilotHome}
}
