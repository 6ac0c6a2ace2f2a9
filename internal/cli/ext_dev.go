package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/dev"
)

func extDevCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dev DIR",
		Short: "Run an extension as you edit it, with no agent",
		Long: "Run the extension in DIR alone, open its canvases, and reload it whenever you save its code.\n" +
			"Beside the canvas are a form for each action, the results, the log, and what an agent would be sent.\n" +
			"The extension runs with your rights, trusted or not, in a session that is thrown away.",
		Args: oneArgument("the extension's folder"),
	}
	flags := addSessionFlags(cmd)
	flags.set.Lookup("session").Hidden, flags.set.Lookup("trust-project").Hidden = true, true
	input := cmd.Flags().String("input", "", "open canvases with this `JSON`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if flags.set.Changed("session") {
			return errors.New("--session does not apply: `easel ext dev` has a session of its own, which it throws away")
		}
		var cfg dev.Config
		if cfg.App, err = flags.options(cmd); err != nil {
			return err
		}
		if cfg.Dir, err = extensionFolder(cfg.App, args[0]); err != nil {
			return err
		}
		if cfg.Input, err = inputOf("--input", *input); err != nil {
			return err
		}
		cfg.App.Extensions.TrustEdits = true
		return dev.Run(cmd.Context(), cfg)
	}
	return cmd
}
