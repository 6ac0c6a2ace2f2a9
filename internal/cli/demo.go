package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/chat"
	"github.com/easel/easel/internal/store"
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
		opts.Extensions.SessionOnly = true
		spec := tourSpec()
		opts.Chat = chat.Options{Agents: []acp.Spec{spec}, Agent: spec.ID}
		return converse(cmd, opts, "This is a scripted tour. Press Ctrl-C to end it.")
	}
	return cmd
}
