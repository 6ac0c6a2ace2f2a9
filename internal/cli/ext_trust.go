package cli

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension/discover"
	"github.com/easel/easel/internal/extension/share"
	"github.com/easel/easel/internal/lazy"
)

func extTrustCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trust [NAME...]",
		Short: "Let this project's extensions run",
		Long: "Let the named extensions of this project run, or with no name all that it has now.\n" +
			"An extension is code that runs with your rights. Trust covers that code as it is now, with its dependencies.\n" +
			"If you trusted other code there before, this shows what has changed, and in a terminal asks first.",
	}
	revoke := cmd.Flags().Bool("revoke", false, "take back the trust and all that was granted, also from an extension of your own")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		opts, err := located(cmd, app.Options{})
		if err != nil {
			return err
		}
		choose, decide := projectExtensions, trust
		if *revoke {
			decide = revokeTrust
			if len(names) > 0 {
				choose = namedExtensions
			}
		}
		folders, err := choose(scopesOf(opts), names)
		if err != nil {
			return err
		}
		for _, f := range folders {
			if err := decide(cmd, discover.TrustStore{Home: opts.Extensions.Home}, f); err != nil {
				return err
			}
		}
		return nil
	}
	return cmd
}

// trust stores the digest of the code that it showed, so an edit while the user reads is not covered.
func trust(cmd *cobra.Command, store discover.TrustStore, f discover.Folder) error {
	code, err := store.ReadCode(f.Dir)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if review := store.Review(code); review.Again && len(review.Changes) > 0 {
		fmt.Fprintf(out, "%s has changed since you trusted it:\n", f.ID)
		for _, change := range review.Changes {
			fmt.Fprint(out, visible(fmt.Sprintf("%s %s\n%s", change.Kind, change.Path, change.Diff)))
		}
		if isTerminal(cmd.InOrStdin()) {
			if err := confirm(cmd, "Trust it as it is now?", f.ID+" was not trusted"); err != nil {
				return err
			}
		}
	}
	if err := store.Trust(code); err != nil {
		return err
	}
	fmt.Fprintf(out, "Trusted %s (%s)\n", f.ID, f.Dir)
	consents, err := store.Load()
	if consents.For(f.Dir).Disabled {
		fmt.Fprintf(out, "It is disabled, and stays off until `easel ext enable %s`.\n", f.ID)
	}
	return err
}

func revokeTrust(cmd *cobra.Command, store discover.TrustStore, f discover.Folder) error {
	if err := store.Update((*discover.Consent).Revoke, f.Dir); err != nil {
		return err
	}
	if f.Source == discover.Project {
		fmt.Fprintf(cmd.OutOrStdout(), "No longer trusted: %s (%s)\n", f.ID, f.Dir)
	} else {
		fmt.Fprintf(cmd.OutOrStdout(), "Took back what %s was granted. It needs no trust; `easel ext disable %[1]s` stops it.\n", f.ID)
	}
	return nil
}

// confirm asks a question, and fails with the refusal unless the answer is yes.
func confirm(cmd *cobra.Command, question, refusal string) error {
	fmt.Fprint(cmd.OutOrStdout(), question, " [yes or no] ")
	answer, err := readAnswer(cmd.Context(), bufio.NewReader(cmd.InOrStdin()))
	fmt.Fprintln(cmd.OutOrStdout())
	if err == nil && answer != "y" && answer != "yes" {
		return errors.New(refusal)
	}
	return err
}

var unseen = lazy.Regexp(`[^\P{C}\t\n]|[\p{Zl}\p{Zp}]`)

// visible spells out the characters with which a file could steer the terminal, or read as other than it runs.
func visible(text string) string {
	return unseen().ReplaceAllStringFunc(strings.ReplaceAll(text, "\r\n", "\n"), func(c string) string {
		return fmt.Sprintf("⟨%U⟩", []rune(c)[0])
	})
}

// namedExtensions returns the extensions of any scope with these names or ids. Of two with one name, it takes the project's.
func namedExtensions(scopes discover.Scopes, names []string) (chosen []discover.Folder, err error) {
	for _, name := range names {
		f, err := share.Find(scopes, "project:"+name)
		if err != nil {
			f, err = share.Find(scopes, name)
		}
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, f)
	}
	return chosen, nil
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
