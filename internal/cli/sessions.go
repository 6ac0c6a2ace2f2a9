package cli

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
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
	})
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
			state = fmt.Sprintf("running on port %d", l.Port)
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
