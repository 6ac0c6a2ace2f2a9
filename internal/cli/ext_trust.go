package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension/discover"
)

func extTrustCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trust [NAME...]",
		Short: "Let this project's extensions run",
		Long: "Let the named extensions of this project run, or with no name all that it has now.\n" +
			"An extension is code that runs with your rights. Trust is kept by folder, and survives edits.",
	}
	revoke := cmd.Flags().Bool("revoke", false, "take the trust back, with all else that was granted")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		opts, err := located(cmd, app.Options{})
		if err != nil {
			return err
		}
		folders, err := projectExtensions(scopesOf(opts), names)
		if err != nil {
			return err
		}
		verb, change := "Trusted", func(c *discover.Consent) { c.Trusted = true }
		if *revoke {
			verb, change = "No longer trusted:", func(c *discover.Consent) { *c = discover.Consent{Disabled: c.Disabled} }
		}
		for _, f := range folders {
			if err := (discover.TrustStore{Home: opts.Extensions.Home}).Update(change, f.Dir); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s %s (%s)\n", verb, f.ID, f.Dir)
		}
		return nil
	}
	return cmd
}

// projectExtensions returns the project's extensions with these names or ids, or all of them.
func projectExtensions(scopes discover.Scopes, names []string) ([]discover.Folder, error) {
	all := slices.DeleteFunc(scopes.Scan(), func(f discover.Folder) bool { return f.Source != discover.Project })
	if len(all) == 0 {
		return nil, fmt.Errorf("there is no extension in %s; those of other scopes need no trust", scopes.Dir(discover.Project))
	}
	if len(names) == 0 {
		return all, nil
	}
	var chosen []discover.Folder
	var known []string
	for _, f := range all {
		known = append(known, f.Name)
	}
	for _, name := range names {
		i := slices.Index(known, strings.TrimPrefix(name, "project:"))
		if i < 0 {
			return nil, fmt.Errorf("this project has no extension %q; it has %s", name, strings.Join(known, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}
