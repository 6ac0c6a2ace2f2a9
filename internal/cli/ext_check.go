package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/extension/check"
	"github.com/easel/easel/internal/tools"
)

func extCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check DIR",
		Short: "Test an extension for the usual mistakes, with no agent",
		Long: "Run the extension in DIR, open its canvases, reload it and close it, and report each mistake with its fix.\n" +
			"Only the actions that you name are invoked. The exit code is 1 if a check fails.\n" +
			"The extension runs with your rights, trusted or not, in a COPILOT_HOME that is thrown away.",
		Example: `  easel ext check .github/extensions/todo --action 'add_item={"text":"Ship it"}' --action get_list`,
		Args:    oneArgument("the extension's folder"),
	}
	var cfg check.Config
	flags := cmd.Flags()
	asJSON := flags.Bool("json", false, "print the report as JSON")
	input := flags.String("input", "", "open canvases with this `JSON`")
	actions := flags.StringArray("action", nil, "invoke an action, given as `NAME[=JSON]`; repeat it for more, in order")
	passEnv := flags.StringSlice("pass-env", nil, "let it see the variable with this `name`, although it looks like a secret")
	flags.StringVar(&cfg.Canvas, "canvas", "", "open only the canvas with this `id`")
	flags.BoolVar(&cfg.Strict, "strict", false, "fail on a warning too")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := located(cmd, app.Options{})
		if err != nil {
			return err
		}
		if cfg.Dir, err = extensionFolder(opts, args[0]); err != nil {
			return err
		}
		if cfg.Input, err = inputOf("--input", *input); err != nil {
			return err
		}
		for _, text := range *actions {
			name, text, _ := strings.Cut(text, "=")
			input, err := inputOf("--action "+name, text)
			if err != nil {
				return err
			}
			cfg.Actions = append(cfg.Actions, check.Action{Name: name, Input: input})
		}
		cfg.Runtime = opts.Extensions
		cfg.Runtime.PassEnv, cfg.Runtime.ReservedTools = *passEnv, tools.Names()

		report, err := check.Run(cmd.Context(), cfg)
		if err != nil {
			return err
		}
		if *asJSON {
			err = printIndented(cmd.OutOrStdout(), report)
		} else {
			_, err = fmt.Fprint(cmd.OutOrStdout(), report)
		}
		if err == nil && !report.OK {
			err = fmt.Errorf("%s did not pass", report.Name)
		}
		return err
	}
	return cmd
}

// inputOf reads the JSON that a flag gives a canvas or an action. Empty text is no input.
func inputOf(flag, text string) (input json.RawMessage, err error) {
	if text == "" {
		return nil, nil
	}
	if err := json.Unmarshal([]byte(text), &input); err != nil {
		return nil, fmt.Errorf("%s: %s is not JSON (%w); if the shell took its quotes, put it in single ones", flag, text, err)
	}
	return input, nil
}
