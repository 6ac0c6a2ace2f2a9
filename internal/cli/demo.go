package cli

import (
	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/chat"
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
		spec := tourSpec()
		opts.Chat = &chat.Options{Agents: []acp.Spec{spec}, Agent: spec.ID}
		return converse(cmd, opts, "This is a scripted tour. Press Ctrl-C to end it.")
	}
	return cmd
}
