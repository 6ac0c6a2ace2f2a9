package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/extension/install"
	"github.com/easel/easel/internal/extension/share"
)

// onExtension makes a command act on the extension that its argument names.
func onExtension(cmd *cobra.Command, act func(opts app.Options, f discover.Folder) error) *cobra.Command {
	cmd.Args = oneArgument("the extension's name or id")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := located(cmd, app.Options{})
		if err != nil {
			return err
		}
		folder, err := share.Find(scopesOf(opts), args[0])
		if err != nil {
			return err
		}
		return act(opts, folder)
	}
	return cmd
}

func extSwitchCommand(verb, short string, disabled bool) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " NAME", Short: short}
	return onExtension(cmd, func(opts app.Options, f discover.Folder) error {
		err := discover.TrustStore{Home: opts.Extensions.Home}.Update(func(c *discover.Consent) { c.Disabled = disabled }, f.Dir)
		if err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "%s is %sd.\n", f.ID, verb)
		}
		return err
	})
}

func extRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remove NAME",
		Short: "Delete an extension, with its data",
		Long: "Delete an extension's folder, with the data in it and all that you granted, and stop it in running sessions.\n" +
			"It lists what is there and asks first. Of a link, only the link is deleted.",
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	return onExtension(cmd, func(opts app.Options, f discover.Folder) error {
		printRemoval(cmd.OutOrStdout(), install.RemovalOf(opts.Extensions.CopilotHome, f))
		if !*yes {
			if err := confirm(cmd, "Remove "+f.ID+"?", "nothing was removed; answer yes, or pass --yes"); err != nil {
				return err
			}
		}
		if err := install.Remove(opts.Extensions.Home, opts.Extensions.CopilotHome, f); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Removed", f.ID)
		return nil
	})
}

func printRemoval(out io.Writer, r install.Removal) {
	for _, d := range r.Deletes {
		fmt.Fprintln(out, "This deletes", visible(d.Path))
		for _, name := range d.Holds {
			fmt.Fprintln(out, " ", visible(name))
		}
	}
	for _, note := range r.Notes {
		fmt.Fprintln(out, visible(note))
	}
}
