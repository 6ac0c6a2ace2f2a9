package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/acp"
	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/chat"
	"github.com/easel/easel/internal/tour"
)

func chatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "chat [--agent NAME | -- COMMAND...]",
		Short: "Chat with your agent beside the canvas (the default)",
		Long: "Chat with your agent in the browser, beside the canvas, until you press Ctrl-C.\n" +
			"The agent uses its own login. After --, give any command that speaks the Agent Client Protocol.",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return fmt.Errorf("unexpected %q; name an agent with --agent, or put its command after --", args[0])
			}
			return nil
		},
	}
	runChat(cmd)
	return cmd
}

// runChat gives a command the flags and the job of `easel chat`.
func runChat(cmd *cobra.Command) {
	specs := append(acp.Presets(), tourSpec())
	var ids []string
	for _, spec := range specs {
		ids = append(ids, spec.ID)
	}
	flags := addSessionFlags(cmd)
	named := cmd.Flags().String("agent", "", "start the agent with this `name`: "+strings.Join(ids, ", ")+" ($EASEL_AGENT)")
	cmd.RunE = func(cmd *cobra.Command, command []string) error {
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		opts.Chat = &chat.Options{Agents: specs, Agent: cmp.Or(*named, os.Getenv("EASEL_AGENT"))}
		switch id := opts.Chat.Agent; {
		case len(command) > 0 && *named != "":
			return errors.New("give either --agent or a command after --, not both")
		case len(command) > 0:
			opts.Chat = &chat.Options{Agents: append(specs, acp.FromCommand(command)), Agent: acp.Custom}
		case id != "" && !slices.Contains(ids, id):
			return fmt.Errorf("there is no agent %q; use one of %s, or put another agent's ACP command after --", id, strings.Join(ids, ", "))
		}
		return converse(cmd, opts, "Press Ctrl-C to end the chat.")
	}
}

func tourSpec() acp.Spec {
	guide := tour.Guide{Node: os.Getenv("EASEL_NODE")}
	return acp.Spec{ID: "tour", Name: tour.Name, Serve: guide.Serve, Opener: tour.Opener}
}

// converse runs a chat until the command is interrupted.
func converse(cmd *cobra.Command, opts app.Options, hint string) error {
	opts.Requested = true
	a, err := app.Start(opts)
	if err != nil {
		return err
	}
	a.Current().Show()
	fmt.Fprintln(opts.Stderr, hint)
	<-cmd.Context().Done()
	return a.Close()
}
