package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/setup"
	"github.com/easel/easel/internal/tools"
)

func setupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "setup [claude|codex|gemini|opencode|copilot|other]",
		Short: "Connect an agent that stays in its terminal",
		Long: "Register Easel's MCP server with an agent, and install the bridge by which a click wakes it and two skills.\n" +
			"Your other settings and comments are kept, and running it again is harmless.\n" +
			"With no name it offers each agent that it finds. For other, it prints what to give any MCP client.",
		Args: cobra.MaximumNArgs(1),
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "say what would change, and change nothing")
	remove := cmd.Flags().Bool("remove", false, "take away what setup has added")
	reviewPlans := cmd.Flags().Bool("review-plans", false, "open the agent's plans in Easel for review; with --remove, stop only that")
	wrapped := cmd.Flags().String("wrap", "", "show the MCP Apps of the agent's `server` with this name; with --remove, stop only that")
	cmd.MarkFlagsMutuallyExclusive("wrap", "review-plans")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := located(cmd, app.Options{})
		if err != nil {
			return err
		}
		machine, err := thisMachine(opts)
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		if cmd.Flags().Changed("review-plans") {
			machine.ReviewPlans = new(*reviewPlans && !*remove)
		}
		switch {
		case machine.ReviewPlans != nil && (len(args) == 0 || args[0] == "other"):
			return errors.New("--review-plans needs one of the agents that `easel setup` lists; with any other, run `easel review PLAN.md`")
		case cmd.Flags().Changed("wrap") && (len(args) == 0 || args[0] == "other"):
			return errors.New("--wrap needs one of the agents that `easel setup` lists; with any other, put `easel wrap --` before the command")
		case *remove && (len(args) == 0 || args[0] == "other"):
			return errors.New("name the agent to remove Easel from; `easel setup` lists them")
		case len(args) == 0:
			return offerAgents(cmd, machine, *dryRun)
		case args[0] == "other":
			if !*dryRun {
				if err := machine.KeepProgram(cmd.Context()); err != nil {
					return err
				}
			}
			fmt.Fprintln(opts.Stderr, "Add this to your MCP client's settings. With no bridge, its agent gets a click by waiting for it.")
			_, err := fmt.Fprint(out, machine.Snippet())
			return err
		}
		agent, err := agents.Lookup(args[0])
		if err != nil {
			return fmt.Errorf("%w; for any other MCP client, run `easel setup other`", err)
		}
		if cmd.Flags().Changed("wrap") {
			return wrapServer(cmd, machine, agent, *wrapped, *remove, *dryRun)
		}
		if *remove && *reviewPlans {
			return stopReviewingPlans(cmd, machine, agent, *dryRun)
		}
		return setUp(cmd, machine, agent, *remove, *dryRun)
	}
	return cmd
}

// takeSteps carries a plan out, or with dryRun only says what that would change.
func takeSteps(cmd *cobra.Command, machine setup.Machine, plan *setup.Plan, dryRun bool) error {
	out := cmd.OutOrStdout()
	report := func(step setup.Step) {
		verb := "Added"
		switch {
		case dryRun && step.Removes:
			verb = "Would remove"
		case dryRun:
			verb = "Would add"
		case step.Removes:
			verb = "Removed"
		}
		where := machine.Short(step.Path)
		if step.Via != "" {
			where += ", with `" + step.Via + "`"
		}
		fmt.Fprintf(out, "%s the %s: %s\n", verb, step.Part, where)
		if step.Part == setup.Registration && !step.Removes {
			for _, name := range slices.Sorted(maps.Keys(machine.Pinned)) {
				fmt.Fprintf(out, "  with %s=%s\n", name, machine.Pinned[name])
			}
		}
	}
	if !dryRun {
		return plan.Apply(cmd.Context(), report)
	}
	for _, step := range plan.Steps {
		report(step)
	}
	return nil
}

func stopReviewingPlans(cmd *cobra.Command, machine setup.Machine, agent agents.Agent, dryRun bool) error {
	plan, err := machine.Plan(agent, false)
	if err != nil {
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	plan.Steps = slices.DeleteFunc(plan.Steps, func(step setup.Step) bool { return step.Part != setup.PlanHook })
	if len(plan.Steps) == 0 {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s has no plan hook. Nothing was changed.\n", agent.Name)
		return err
	}
	if err := takeSteps(cmd, machine, plan, dryRun); err != nil || dryRun {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "\n%s's plans stay in its terminal, from its next start.\n", agent.Name)
	return err
}

func wrapServer(cmd *cobra.Command, machine setup.Machine, agent agents.Agent, name string, remove, dryRun bool) error {
	plan, err := machine.PlanWrap(cmd.Context(), agent, name, remove)
	if err != nil {
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	if len(plan.Steps) > 0 || remove { // a removal also deletes the copy of the registration
		if err := takeSteps(cmd, machine, plan, dryRun); err != nil {
			return err
		}
	}
	out := cmd.OutOrStdout()
	switch {
	case len(plan.Steps) == 0 && remove:
		fmt.Fprintf(out, "%q is not wrapped. Nothing was changed.\n", name)
	case len(plan.Steps) == 0:
		fmt.Fprintf(out, "%q is wrapped already. Nothing was changed.\n", name)
	case dryRun:
		fmt.Fprintln(out, "\nThis was a dry run. Nothing was changed.")
	case remove:
		fmt.Fprintf(out, "\n%s uses %q directly, from its next start.\n", agent.Name, name)
	default:
		fmt.Fprintf(out, "\nEasel shows the apps of %q, from %s's next start.\n", name, agent.Name)
	}
	if own, err := machine.Plan(agent, false); !remove && err == nil && (!own.Registered || own.Plain) {
		fmt.Fprintf(out, "Note that an app can wake %s in its terminal only after `easel setup %s`.\n", agent.Name, agent.ID)
	}
	return nil
}

func setUp(cmd *cobra.Command, machine setup.Machine, agent agents.Agent, remove, dryRun bool) error {
	out := cmd.OutOrStdout()
	plan, err := machine.Plan(agent, remove)
	if err != nil {
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	if err := takeSteps(cmd, machine, plan, dryRun); err != nil {
		return err
	}
	switch {
	case len(plan.Steps) == 0 && remove:
		fmt.Fprintf(out, "%s has nothing of Easel's. Nothing was changed.\n", agent.Name)
	case len(plan.Steps) == 0:
		fmt.Fprintf(out, "%s is set up already. Nothing was changed.\n", agent.Name)
	case dryRun:
		fmt.Fprintln(out, "\nThis was a dry run. Nothing was changed.")
	case remove:
		fmt.Fprintf(out, "\n%s no longer uses Easel, from its next start.\n", agent.Name)
	default:
		fmt.Fprintf(out, "\n%s has Easel from its next start. Try: \"Ask me which database to use, with buttons.\"\n", agent.Name)
	}
	if remove {
		for _, server := range plan.StillWrapped {
			fmt.Fprintln(out, "Left for you to do:", server)
		}
		return nil
	}
	if machine.ReviewPlans != nil && *machine.ReviewPlans && (!dryRun || !plan.ReviewsPlans) {
		fmt.Fprintln(out, agent.Plans.Advice)
	}
	if _, err := exec.LookPath(agent.ID); err != nil {
		fmt.Fprintf(out, "Note that `%s` is not on your PATH.\n", agent.ID)
	}
	if machine.OffPath() && !dryRun {
		fmt.Fprintf(out, "Note that `easel` is not on your PATH. For commands such as `easel open`, add %s to it.\n",
			filepath.Dir(machine.Program))
	}
	for _, note := range plan.Notes {
		fmt.Fprintln(out, "Note that", note)
	}
	if machine.Untrusted(agent) {
		fmt.Fprintln(out, "Note that", agent.TrustAdvice)
	}
	for _, step := range plan.Manual {
		fmt.Fprintln(out, "Left for you to do:", step)
	}
	return nil
}

// thisMachine describes the user's machine, and what an agent must hand to the Easel that it starts.
func thisMachine(opts app.Options) (setup.Machine, error) {
	self, err := os.Executable()
	if err != nil {
		return setup.Machine{}, fmt.Errorf("find Easel's own program: %w", err)
	}
	m := setup.Machine{
		Home: xdg.Home, Dir: opts.Extensions.Dir, State: opts.Extensions.Home, Getenv: os.Getenv, Pinned: map[string]string{},
		DisplayTools: slices.DeleteFunc(tools.Names(), func(name string) bool { t, _ := tools.Lookup(name); return !t.Display }),
		Passed: strings.Fields(`EASEL_HOME EASEL_NODE EASEL_CHROME EASEL_SDK_PATH EASEL_CHAT COPILOT_HOME CODEX_HOME
			BROWSER DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS WSL_INTEROP VSCODE_IPC_HOOK_CLI SSH_CONNECTION
			XDG_STATE_HOME XDG_CONFIG_HOME XDG_RUNTIME_DIR XDG_CURRENT_DESKTOP GH_TOKEN GITHUB_TOKEN GITHUB_API_URL
			GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN GH_HOST GH_CONFIG_DIR SSH_AUTH_SOCK GIT_SSH_COMMAND
			HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
			SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO CURL_CA_BUNDLE`),
	}
	newSessionFlags().set.VisitAll(func(flag *pflag.Flag) { m.Passed = append(m.Passed, variable(flag)) })
	// Places are pinned, so that an agent which is started from elsewhere uses the same ones as this shell.
	for name, value := range map[string]string{
		"EASEL_HOME": opts.Extensions.Home, "COPILOT_HOME": opts.Extensions.CopilotHome,
		"EASEL_NODE": opts.Extensions.Node, "EASEL_CHROME": opts.Chrome,
	} {
		if os.Getenv(name) != "" || name == "EASEL_HOME" && os.Getenv("XDG_STATE_HOME") != "" {
			m.Pinned[name] = value
		}
	}
	err = m.Locate(self)
	return m, err
}
