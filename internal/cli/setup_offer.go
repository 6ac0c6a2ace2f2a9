package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/agents"
	"github.com/easel/easel/internal/setup"
)

// offerAgents lists the agents, and offers to set up each that is found and needs it: with a question in a
// terminal, and otherwise by printing the command.
func offerAgents(cmd *cobra.Command, machine setup.Machine, dryRun bool) error {
	out := cmd.OutOrStdout()
	offered, err := listAgents(out, machine)
	if err != nil {
		return err
	}
	fmt.Fprintln(out)
	var failures []error
	asking, answers := isTerminal(cmd.InOrStdin()) && isTerminal(out), bufio.NewReader(cmd.InOrStdin())
	for _, agent := range offered {
		if !asking {
			fmt.Fprintf(out, "To set up %s, run `easel setup %s`.\n", agent.Name, agent.ID)
			continue
		}
		fmt.Fprintf(out, "Set up %s? [yes or no] ", agent.Name)
		answer, err := readAnswer(cmd.Context(), answers)
		fmt.Fprintln(out)
		if err != nil {
			return errors.Join(append(failures, err)...)
		}
		if answer == "y" || answer == "yes" {
			if err := setUp(cmd, machine, agent, false, dryRun); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", agent.Name, err))
			}
			fmt.Fprintln(out)
		}
	}
	fmt.Fprintln(out, "`easel setup NAME` sets up any of these. For any other MCP client, run `easel setup other`.")
	return errors.Join(failures...)
}

// listAgents prints each agent's status, and returns those that are found and that setup would change.
func listAgents(out io.Writer, machine setup.Machine) (unfinished []agents.Agent, err error) {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "NAME\tAGENT\tSTATUS")
	for _, agent := range agents.All() {
		status := "not found"
		if machine.Found(agent) {
			plan, err := machine.Plan(agent, false)
			status = setupStatus(plan, err)
			if err == nil && len(plan.Steps) > 0 {
				unfinished = append(unfinished, agent)
			}
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", agent.ID, agent.Name, status)
	}
	return unfinished, table.Flush()
}

func setupStatus(plan *setup.Plan, err error) string {
	switch {
	case err == nil && !plan.Registered:
		return "found, not set up"
	case err == nil && plan.Plain:
		return "has the tools, but no bridge"
	case err != nil || len(plan.Steps) > 0 || len(plan.Manual) > 0:
		return "needs attention; see `easel doctor`"
	case plan.ReviewsPlans:
		return "set up, with plans reviewed"
	}
	return "set up"
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}
