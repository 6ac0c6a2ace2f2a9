package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/easel/easel/internal/app"
	"github.com/easel/easel/internal/diff"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/turn"
	"github.com/easel/easel/internal/verdict"
)

// errNotApproved ends a review that asks for changes or answers, which is no failure.
var errNotApproved = errors.New("not approved")

const notApprovedStatus = 3

func reviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review [FILE | REVISION]",
		Short: "Review uncommitted work, a file, a revision or a patch in the browser",
		Long: "Review something in the browser, with no agent, and print your verdict and comments as an agent would read them.\n" +
			"With no argument it shows the uncommitted work, or the patch on standard input. A FILE is markdown, code, HTML, a picture\n" +
			"or a patch. A REVISION is a commit, a range such as main...HEAD, \"staged\" or \"branch\".\n" +
			"Run it again for the next round of the same review. Ctrl-C keeps your comments.\n" +
			"It exits with 0 on an approval, 3 on changes or comments, and 1 on a failure.",
		Example: `  easel review && git add -A && git commit
  easel review docs/plan.md
  easel review main...HEAD
  git diff v1 v2 | easel review`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := addSessionFlags(cmd, "port", "public-url", "no-open", "allow-dir", "html-network")
	anew := cmd.Flags().Bool("new", false, "forget the earlier rounds and comments of this review")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts, err := flags.options(cmd)
		if err != nil {
			return err
		}
		subject, err := reviewSubject(cmd, opts, args)
		if err != nil {
			return err
		}
		opts.Session, opts.File, opts.AnyPort = store.ReviewName(subject.label, subject.key), subject.file, !cmd.Flags().Changed("port")
		opts.Extensions.SessionOnly, opts.Requested = true, true
		if *anew {
			err = forgetReview(opts)
		}
		var a *app.App
		if err == nil {
			a, err = app.Start(opts)
		}
		if errors.Is(err, store.ErrRunning) {
			return fmt.Errorf("another `easel review` is showing this already; `easel open --session %s` opens its page", opts.Session)
		} else if err != nil {
			return err
		}
		approved, err := review(cmd, a.Current(), subject)
		if err = errors.Join(err, a.Close()); err == nil && !approved {
			return errNotApproved
		}
		return err
	}
	return cmd
}

func forgetReview(opts app.Options) error {
	list, err := opts.Project.List()
	if slices.ContainsFunc(list, func(l store.Listing) bool { return l.Name == opts.Session }) {
		return app.RemoveSession(opts, opts.Session)
	}
	return err
}

// review shows a subject, and prints the user's answer.
func review(cmd *cobra.Command, s *app.OpenSession, subject subject) (approved bool, err error) {
	ctx := cmd.Context()
	component, err := subject.component(s)
	if err != nil {
		return false, err
	}
	draw, found, err := s.Verdicts.Prepare(ctx, verdict.Subject{Surface: "review", Title: subject.title, Component: component})
	if err != nil {
		return false, subject.refused(fault.From(err))
	}
	for _, report := range found.Sources {
		if r, ok := report.(diff.Report); ok && r.Files == 0 {
			return false, subject.empty(r)
		}
	}
	s.Session.SetAgentName("easel review")
	q, err := s.Verdicts.Ask(draw)
	if err != nil {
		return false, err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Waiting for your review. Ctrl-C stops, and keeps your comments.")
	var watching safe.Group
	waiting, stopWatching := context.WithCancel(ctx)
	watching.Go(func() {
		if s.Session.AwaitPage(waiting) && s.Verdicts.AwaitAbsence(waiting) {
			fmt.Fprintln(cmd.ErrOrStderr(), "The tab was closed with no verdict. Open the link above to go on, or press Ctrl-C.")
		}
	})
	var unwritten error
	err = q.Await(ctx, func(v verdict.Verdict) session.Outcome {
		if _, unwritten = fmt.Fprintln(cmd.OutOrStdout(), v.Message); unwritten != nil {
			return turn.NotSent
		}
		if approved = v.Approves(); approved && v.Stale {
			fmt.Fprintln(cmd.ErrOrStderr(), "Note that the files have changed since the version that you approved.")
		}
		return turn.Delivered
	})
	stopWatching()
	watching.Wait()
	if errors.Is(err, context.Canceled) {
		err = errors.New("stopped with no verdict; run it again to go on with your comments")
	} else if err != nil && fault.From(err).Code == session.CodeSurfaceNotFound {
		err = errors.New("the review was closed with no verdict; run it again to go on with your comments")
	}
	return approved, errors.Join(err, unwritten, q.Close())
}
