package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/planhook"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/verdict"
)

func planHookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:    planhook.Command + " AGENT",
		Short:  "Have the plan in an event from an agent's hook reviewed",
		Args:   cobra.ExactArgs(1),
		Hidden: true,
	}
	flags := addSessionFlags(cmd, "no-open", "public-url")
	home := cmd.Flags().String("home", "", "use this state `folder` ($EASEL_HOME)")
	run := func(id string) error {
		agent, err := agents.Lookup(id)
		if err == nil && *home != "" {
			err = os.Setenv("EASEL_HOME", *home)
		}
		if err != nil || bridge.Nested() { // a chat is asked for permission, and opens the plan itself
			return err
		}
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		hook := planhook.Hook{Agent: agent, Home: opts.Extensions.Home, Getenv: os.Getenv}
		hook.Review = func(ctx context.Context, p verdict.Plan) (*verdict.Verdict, bool) {
			client := bridge.Client{Agent: agent, Owner: bridge.HookOwner(agent), Home: hook.Home, Dir: opts.Extensions.Dir}
			if v, found := client.Review(ctx, p); found {
				return v, true
			}
			return reviewAlone(ctx, opts, agent, p), false
		}
		return hook.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
	}
	cmd.Run = func(cmd *cobra.Command, args []string) {
		// An agent may take a hook's failure as a refusal, and present the plan again and again.
		if err := run(args[0]); err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "easel:", err)
		}
	}
	return cmd
}

// reviewAlone shows a plan in a session of its conversation's own, for an agent that runs no Easel.
func reviewAlone(ctx context.Context, opts app.Options, agent agents.Agent, p verdict.Plan) *verdict.Verdict {
	opts.Session, opts.Extensions.SessionOnly = store.ReviewName(agent.ID+"-plan", "plan "+p.Conversation), true
	opts.Stderr = io.Discard // the agent may read it, and so must not be told the owner's link
	a, err := app.Start(opts)
	if err != nil {
		slog.Warn("a plan could not be shown", "error", err)
		return nil
	}
	a.Current().Session.SetAgentName(agent.Name)
	v := a.Current().Verdicts.ForHook(ctx, p)
	if err := a.Close(); err != nil {
		slog.Warn("a plan's session did not close cleanly", "error", err)
	}
	return v
}
