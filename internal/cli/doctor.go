package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/doctor"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check Node, the browser, agents and extensions, and say how to fix each",
		Long: "Check Node, the browser, each agent's registration and bridge, and this project's extensions.\n" +
			"Extensions that you trust are started, as a session would. The exit code is 1 if something is broken.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts, err := newSessionFlags().options(cmd)
			if err != nil {
				return err
			}
			machine, err := thisMachine(opts)
			if err != nil {
				return err
			}
			report := doctor.Examine(cmd.Context(), opts, machine)
			fmt.Fprint(cmd.OutOrStdout(), report)
			if n := report.Failures(); n > 0 {
				return fmt.Errorf("%d of %d checks failed", n, len(report))
			}
			return nil
		},
	}
}
