package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/bridge"
)

func bridgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:    "bridge AGENT",
		Short:  "Pass one event from an agent's hook or plugin to its Easel",
		Args:   cobra.ExactArgs(1),
		Hidden: true,
	}
	home := cmd.Flags().String("home", "", "look for the agent's Easel in this state `folder` ($EASEL_HOME)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		agent, err := agents.Lookup(args[0])
		if err != nil {
			return err
		}
		opts, err := located(cmd, app.Options{})
		if err == nil {
			client := bridge.Client{
				Agent: agent, Owner: bridge.HookOwner(agent), Home: cmp.Or(*home, opts.Extensions.Home),
				Dir: opts.Extensions.Dir, Inert: bridge.Nested(),
			}
			err = client.Relay(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		}
		// An agent may take a hook's failure as a refusal.
		if err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "easel:", err)
		}
		return nil
	}
	return cmd
}
