package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/store"
)

func sessionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "List this project's sessions",
		Args:  cobra.NoArgs,
		RunE:  listSessions,
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "rm NAME...",
		Short: "Delete sessions, with everything in them",
		Args:  cobra.MinimumNArgs(1),
		RunE:  removeSessions,
	}, pruneCommand())
	return cmd
}

func listSessions(cmd *cobra.Command, _ []string) error {
	opts, err := located(cmd, app.Options{})
	if err != nil {
		return err
	}
	list, err := opts.Project.List()
	if err != nil {
		return err
	}
	if len(list) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), opts.Project.Root, "has no sessions.")
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "NAME\tLAST USED\tSTATE")
	for _, l := range list {
		state := "stopped"
		switch {
		case l.Err != nil:
			state = l.Err.Error()
		case l.Running:
			state = fmt.Sprintf("running on port %d", app.PortOf(cmd.Context(), opts.Project, l.Info))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", l.Name, l.Used.Format("2006-01-02 15:04"), state)
	}
	return table.Flush()
}

func removeSessions(cmd *cobra.Command, names []string) error {
	opts, err := located(cmd, app.Options{})
	if err != nil {
		return err
	}
	var errs []error
	for _, name := range names {
		if err := app.RemoveSession(opts, name); err != nil {
			errs = append(errs, err)
			continue
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Deleted", name)
	}
	return errors.Join(errs...)
}

func pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Delete sessions that have not been used for a while",
		Long: "Delete this project's sessions that have not been used for a while, with their workspaces and logs.\n" +
			"One that is running, damaged or from a newer Easel is kept.",
		Example: "  easel sessions prune --dry-run\n  easel sessions prune --all --older-than 7d",
		Args:    cobra.NoArgs,
	}
	olderThan := cmd.Flags().String("older-than", "30d", "delete sessions last used more than this `age` ago, such as 7d or 12h")
	dryRun := cmd.Flags().Bool("dry-run", false, "say what would be deleted, and delete nothing")
	all := cmd.Flags().Bool("all", false, "take the sessions of every project")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		age, err := parseAge(*olderThan)
		if err != nil {
			return err
		}
		opts, err := located(cmd, app.Options{})
		if err != nil {
			return err
		}
		projects := []store.Project{opts.Project}
		if *all {
			projects, err = opts.Project.All()
		}
		var found int
		for _, opts.Project = range projects {
			old, failure := app.Prune(opts, age, *dryRun)
			found, err = found+len(old), errors.Join(err, failure)
			for _, l := range old {
				if *all {
					l.Name += " of " + opts.Project.Root
				}
				fmt.Fprintln(cmd.OutOrStdout(), pruned(l, *dryRun))
			}
		}
		if found == 0 && err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "No stopped session is older than %s.\n", *olderThan)
		}
		return err
	}
	return cmd
}

func pruned(l store.Listing, dryRun bool) string {
	switch used := l.Used.Format(time.DateOnly); {
	case l.Err != nil:
		return fmt.Sprintf("Kept %s, which cannot be read: %v", l.Name, l.Err)
	case dryRun:
		return fmt.Sprintf("Would delete %s, last used %s", l.Name, used)
	default:
		return fmt.Sprintf("Deleted %s, last used %s", l.Name, used)
	}
}

// parseAge takes whole days beside the units of [time.ParseDuration].
func parseAge(text string) (time.Duration, error) {
	duration := text
	if number, ok := strings.CutSuffix(text, "d"); ok {
		if days, err := strconv.ParseUint(number, 10, 32); err == nil {
			duration = fmt.Sprintf("%dh", days*24)
		}
	}
	age, err := time.ParseDuration(duration)
	if err != nil || age < 0 {
		return 0, fmt.Errorf("--older-than takes an age such as 30d or 12h, not %q", text)
	}
	return age, nil
}
