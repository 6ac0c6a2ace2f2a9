package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension"
	"github.com/easel/easel/internal/extension/discover"
)

func extListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the project's extensions and your own",
		Long:  "List the project's extensions and your own, without running any. One that a session would run is idle.",
		Args:  cobra.NoArgs,
	}
	asJSON := cmd.Flags().Bool("json", false, "print the list as JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts, err := located(cmd, app.Options{})
		if err != nil {
			return err
		}
		out, list := cmd.OutOrStdout(), extension.Installed(opts.Extensions)
		if *asJSON {
			type listing struct {
				extension.Info
				Dir string `json:"dir"`
			}
			listings := []listing{}
			for _, info := range list {
				listings = append(listings, listing{info, info.Dir})
			}
			return printIndented(out, map[string]any{"extensions": listings})
		}
		if scopes := scopesOf(opts); len(list) == 0 {
			fmt.Fprintf(out, "There is no extension in %s or %s.\nMake one with `easel ext new NAME`.\n",
				scopes.Dir(discover.Project), scopes.Dir(discover.User))
			return nil
		}
		table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
		fmt.Fprintln(table, "ID\tSTATUS\tFOLDER")
		for _, info := range list {
			fmt.Fprintf(table, "%s\t%s\t%s\n", info.ID, info.Status, nearby(opts.Extensions.Dir, info.Dir))
		}
		gap := "\n"
		for _, info := range list {
			if info.Problem != "" {
				fmt.Fprintf(table, "%s%s: %s\n", gap, info.ID, info.Problem)
				gap = ""
			}
		}
		return table.Flush()
	}
	return cmd
}

// printIndented prints a value as JSON that people can read too.
func printIndented(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
