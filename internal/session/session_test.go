package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/surface"
)

const (
	button  = `"component":{"type":"button","label":"Go","action":"go"}`
	clicked = "[canvas: go] \"Go\"\n" + `{"surface_id":"s","button_label":"Go"}`
)

// A rig is a session on a real store.
type rig struct {
	*Session
	t       *testing.T
	project store.Project
}

// run gives test a rig, and a clock that moves only when everything waits.
func run(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, project: store.NewProject(t.TempDir(), "/project")}
		r.restart()
		defer func() { r.ok(r.store.Close()) }()
		test(r)
	})
}

func (r *rig) restart() {
	if r.Session != nil {
		r.ok(r.store.Close())
	}
	st, err := r.project.Open("test")
	r.ok(err)
	r.Session, err = Open(st)
	r.ok(err)
}

func (r *rig) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) refused(err error, code string) {
	r.t.Helper()
	if err == nil || fault.From(err).Code != code {
		r.t.Errorf("got %v, want %s", err, code)
	}
}

func (r *rig) equal(got, want any) {
	r.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Errorf("(-want +got):\n%s", diff)
	}
}

func (r *rig) tryDraw(by Audience, id, arguments string) (Surface, error) {
	d, err := surface.Parse(fmt.Appendf(nil, `{"surface_id":%q,%s}`, id, arguments), "")
	r.ok(err)
	return r.Draw(by, d)
}

func (r *rig) draw(id, arguments string) Surface {
	f, err := r.tryDraw(Agent, id, arguments)
	r.ok(err)
	return f
}

// act uses the root of a surface, without a gesture.
func (r *rig) act(request, id string) error {
	root := gjson.Parse(r.surfaces[id].Root.String())
	return r.Act(request, id, 0, surface.Act{Key: root.Get("key").Str, Sig: root.Get("sig").Str, Action: "tick"})
}

func (r *rig) say(request, text string) error { return r.Say(request, Typed{Text: text}) }

// take returns what waits for an audience, with no outcome yet.
func (r *rig) take(w Wait) *Batch {
	ctx, cancel := context.WithTimeout(r.t.Context(), 0)
	defer cancel()
	d, err := r.Take(ctx, w)
	if errors.Is(err, context.DeadlineExceeded) {
		return &Batch{session: r.Session}
	}
	r.ok(err)
	return d
}

func (r *rig) read(w Wait) string {
	d := r.take(w)
	d.Finish(Received)
	var texts []string
	for _, m := range d.Messages {
		texts = append(texts, m.Text)
	}
	return strings.Join(texts, "\n\n")
}

// shown returns what a new page would find at a path of its snapshot.
func (r *rig) shown(path string) gjson.Result {
	p := r.Connect(true)
	defer p.Disconnect()
	return gjson.GetBytes(p.Events()[0], path)
}

func (r *rig) states() string {
	var states []string
	for _, e := range r.shown("entries").Array() {
		states = append(states, strings.TrimSuffix(e.Get("state").Str+":"+e.Get("reason").Str, ":"))
	}
	return strings.Join(states, " ")
}

func TestMessagesAreDeliveredOnceAndInOrder(t *testing.T) {
	run(t, func(r *rig) {
		r.draw("s", button)
		r.ok(r.act("1", "s"))
		r.ok(r.act("1", "s"))
		r.ok(r.say("2", " typed\n"))
		r.ok(r.CloseSurface("s"))
		r.refused(r.Act("3", "s", 0, surface.Act{}), surface.CodeControlChanged)
		r.equal(r.read(Wait{}), clicked+"\n\n typed\n")
		r.restart()
		r.ok(r.say("2", "a retry after reconnecting"))
		r.equal(r.states(), "delivered delivered")
	})
}

func TestRestartHoldsAndMarksWhatMayHaveBeenSeen(t *testing.T) {
	run(t, func(r *rig) {
		r.draw("s", button)
		r.ok(r.act("1", "s"))
		r.take(Wait{})
		r.ok(r.say("2", "unseen"))
		r.restart()
		r.ok(r.act("3", "s"))
		r.equal(r.states(), "held:restart held:restart held:conversation")
		r.equal(r.read(Wait{}), "")
		r.ok(errors.Join(r.Release(2, ReasonRestart), r.Release(3, ReasonRestart), r.Release(3, ReasonRestart), r.Withdraw(4)))
		r.equal(r.read(Wait{}), strings.TrimSuffix(clicked, "}")+`,"redelivered":true}`+"\n\nunseen")
	})
}

func TestWithdrawAndResend(t *testing.T) {
	run(t, func(r *rig) {
		r.ok(r.say("1", "hi"))
		r.refused(r.Resend("2", 1), CodeMessageChanged)
		r.ok(r.Withdraw(1))
		r.refused(r.Release(1, ReasonRestart), CodeMessageChanged)
		r.ok(r.Resend("3", 1))
		d := r.take(Wait{})
		r.refused(r.Withdraw(2), CodeMessageChanged)
		d.Finish(Received)
		r.equal(d.Messages[0].Text, "hi")
		r.ok(r.Resend("4", 2))
		r.equal(r.read(Wait{}), "hi\n"+`{"redelivered":true}`)

		r.ok(r.Say("5", Typed{Text: "/compact", Command: true}))
		r.equal(r.read(Wait{Background: true}), "/compact")
		r.ok(r.Resend("6", 4))
		r.equal(r.read(Wait{Background: true}), "/compact")
	})
}

func TestFailedWaitsConsumeNothing(t *testing.T) {
	run(t, func(r *rig) {
		ctx, cancel := context.WithCancel(r.t.Context())
		ended := make(chan error)
		for range 2 {
			go func() { _, err := r.Take(ctx, Wait{}); ended <- err }()
			synctest.Wait()
		}
		r.equal(errors.Is(<-ended, ErrSuperseded), true)
		r.equal(r.shown("agent.state").Str, string(Listening))
		cancel()
		r.ok(r.say("1", "hi"))
		r.equal(errors.Is(<-ended, context.Canceled), true)
		r.equal(r.shown("agent.state").Str, string(Away))
		r.take(Wait{}).Finish(NotSent)
		r.equal(r.read(Wait{}), "hi")
	})
}

func TestAudiencesAndBudgets(t *testing.T) {
	run(t, func(r *rig) {
		_, err := r.tryDraw(Shell, "s", button)
		r.ok(errors.Join(err, r.act("1", "s"), r.say("2", "too long"), r.say("3", "a"), r.say("4", "b")))
		r.equal(r.read(Wait{Budget: 2}), "too long")
		r.equal(r.Backlog(Agent).Waiting, 2)
		r.equal(r.read(Wait{Budget: 2}), "a\n\nb")
		r.equal(r.read(Wait{Audience: Shell, Surface: "other"}), "")
		r.equal(r.read(Wait{Audience: Shell, Surface: "s", Revision: 1}), clicked)
	})
}

func TestNothingReachesAnotherConversationUnasked(t *testing.T) {
	run(t, func(r *rig) {
		r.draw("s", button)
		r.ok(errors.Join(r.SetConversation("a"), r.act("1", "s")))
		underway := r.take(Wait{})
		r.ok(r.act("2", "s"))
		r.equal(r.states(), "waiting waiting")
		r.ok(errors.Join(r.SetConversation("b"), r.act("3", "s")))
		underway.Finish(NotSent)
		r.equal(r.states(), "held:conversation held:conversation held:conversation")

		r.draw("s", button)
		r.restart()
		r.ok(errors.Join(r.SetConversation("b"), r.act("4", "s")))
		r.equal(r.read(Wait{}), clicked)
	})
}

func TestOnlyTheUserWhoWasToldOfAChangedQuestionConfirmsTheAnswer(t *testing.T) {
	run(t, func(r *rig) {
		r.draw("s", button+`,"target":"inline"`)
		r.ok(r.act("1", "s"))
		r.restart()
		r.draw("s", button+`,"title":"Another question"`)
		r.ok(r.Release(2, ReasonRestart)) // from a page that has yet to hear of it
		r.equal(r.states(), "held:question")

		r.ok(r.Release(2, ReasonQuestion))
		r.restart()
		r.ok(r.Release(2, ReasonRestart))
		r.equal(r.states(), "waiting")
	})
}

func TestLimits(t *testing.T) {
	run(t, func(r *rig) {
		for i := range MaxSurfaces {
			r.draw(fmt.Sprint(i), `"component":{"html":"x"}`)
		}
		_, err := r.tryDraw(Agent, "more", button)
		r.refused(err, fault.LimitExceeded)
		r.draw("1", button)
		r.refused(r.say("long", strings.Repeat("x", MaxMessageBytes+1)), fault.LimitExceeded)
		for range maxScripted {
			r.ok(r.act("", "0"))
		}
		r.refused(r.act("", "0"), fault.LimitExceeded)
		r.equal(r.Backlog(Agent).Waiting, 0)
		for range MaxWaiting - maxScripted {
			r.ok(r.say("", "x"))
		}
		r.refused(r.say("", "x"), fault.LimitExceeded)
	})
}

func TestChangeThatCannotBeStoredHasNoEffect(t *testing.T) {
	run(t, func(r *rig) {
		r.draw("s", button)
		r.ok(r.say("1", "hi"))
		before := r.shown("@this").Raw
		r.ok(r.store.Close())
		_, drawErr := r.tryDraw(Agent, "s", button)
		_, takeErr := r.Take(r.t.Context(), Wait{})
		for _, err := range []error{drawErr, takeErr, r.act("2", "s"), r.Withdraw(2), r.CloseSurface("s")} {
			r.refused(err, fault.Internal)
		}
		r.equal(r.shown("@this").Raw, before)
	})
}

func TestAnsweredInlineSurfaceMovesToTheEnd(t *testing.T) {
	run(t, func(r *rig) {
		r.draw("s", `"target":"inline","title":"Ask",`+button)
		r.draw("tab", button)
		r.equal(r.draw("s", button).Seq, int64(1))
		r.ok(r.act("1", "s"))
		r.draw("s", button)
		r.draw("tab", button)
		r.equal(r.shown("surfaces.#.[title,target,revision,seq]").Raw, `[["tab","canvas",2,2],["Ask","inline",3,4]]`)
	})
}

func TestPaintIsAwaitedOnlyFromAPageThatAnswers(t *testing.T) {
	run(t, func(r *rig) {
		await := func(painted bool, took time.Duration) {
			r.t.Helper()
			start := time.Now()
			r.equal([]any{r.AwaitPaint(r.t.Context(), r.draw("s", button)), time.Since(start)}, []any{painted, took})
		}
		await(false, 0)
		p := r.Connect(true)
		await(false, time.Second)
		await(false, 0)
		p.Painted("s", 3)
		time.AfterFunc(time.Millisecond, func() { p.Painted("s", 4) })
		await(true, time.Millisecond)
	})
}

func TestProblemsAreBoundedAndToldOnce(t *testing.T) {
	run(t, func(r *rig) {
		r.draw("s", button)
		r.Problem("s", 1, "boom")
		r.Problem("s", 1, "boom")
		r.equal(len(r.TakeProblems(Shell, "s")), 0)
		r.equal(r.TakeProblems(Agent, "other"), []string{`in surface "s": boom`})
		for i := range 50 {
			r.Problem("s", 1, fmt.Sprint(i))
		}
		r.equal(r.TakeProblems(Agent, "s"), strings.Fields("0 1 2 3 4 5 6"))
		r.draw("s", button)
		r.Problem("s", 2, "gone")
		r.ok(r.CloseSurface("s"))
		r.equal(len(r.TakeProblems(Agent, "s")), 0)
	})
}

func TestSlowPageGetsASnapshot(t *testing.T) {
	run(t, func(r *rig) {
		p := r.Connect(true)
		p.Events()
		for range maxQueuedEvents + 1 {
			r.Notify(Notice{Level: Info, Text: "x", Ephemeral: true})
		}
		events := p.Events()
		r.equal(len(events), 1)
		r.equal(gjson.GetBytes(events[0], "entries.#").Int(), int64(maxQueuedEvents+1))
	})
}

// testdata/format1 was written by `easel mcp`, and only its project's path was changed. Every later
// release must open it whole, so it is never made again: a new format gets a folder of its own.
func TestFormat1(t *testing.T) {
	run(t, func(r *rig) {
		r.ok(os.CopyFS(r.store.Dir(), os.DirFS("testdata/format1")))
		r.restart()
		r.equal(r.store.Info().Conversations, []string{"first", "second"})
		r.equal(r.shown("surfaces.#.[id,title,target,revision]").Raw,
			`[["s","s","inline",1],["form","Booking","canvas",2],["html","html","canvas",1],["all","all","canvas",1]]`)
		r.equal(r.shown(`surfaces.3.root.children.#.type`).Raw,
			`["card","stack","columns","text","badge","list","progress","divider","table","button","form","html"]`)
		r.equal(r.states(), "delivered withdrawn held:script held:conversation held:restart held:restart held:restart")

		r.ok(errors.Join(r.SetConversation("first"), r.act("new", "s")))
		r.equal(r.store.Info().Format, store.Format)
		r.equal(r.read(Wait{}), clicked)
		for _, seq := range r.shown(`entries.#(state=="held")#.seq`).Array() {
			r.ok(r.Release(seq.Int(), ReasonRestart))
		}
		booked := `[canvas: book] {"guests":9007199254740993}` + "\n" + `{"surface_id":"form","redelivered":true}`
		r.equal(strings.Split(r.read(Wait{}), "\n\n"), []string{
			"[canvas: tick] {}\n" + `{"surface_id":"html","source":"html"}`,
			clicked, "under way\n" + `{"redelivered":true}`, booked, "Größe <大小>",
		})

		// The first change made it format 2, which opens as whole.
		upgraded := r.shown("[surfaces,entries]").Raw
		r.restart()
		r.equal([]any{r.store.Info().Format, r.shown("[surfaces,entries]").Raw}, []any{2, upgraded})
	})
}

// testdata/format2 has what that format added: a held answer, a closed surface, documents and appended text.
func TestFormat2(t *testing.T) {
	run(t, func(r *rig) {
		r.ok(os.CopyFS(r.store.Dir(), os.DirFS("testdata/format2")))
		r.restart()
		r.equal(r.shown("surfaces.#.[id,revision,asked]").Raw, `[["q",2,2],["s",2]]`)
		r.equal(r.shown("surfaces.1.root.children.#.[type,source,git,dir,content]").Raw,
			`[["text","plan.md","/project/sub",""],["diff","branch","/project/sub"],["html","index.html","/project/sub"],["log","one\ntwo\n"]]`)
		r.equal(r.states(), "delivered held:question held:restart")
		r.equal(r.draw("gone", button).Revision, 3)
	})
}

func TestAScriptIsAnsweredOnlyOnItsOwnQuestion(t *testing.T) {
	const asking = `"wait":true,"component":{"type":"button","id":"b","label":"Go","action":"go"}`
	run(t, func(r *rig) {
		ask := func() Wait {
			f, err := r.tryDraw(Shell, "s", asking)
			r.ok(err)
			return Wait{Audience: Shell, Surface: "s", Revision: f.Revision}
		}
		ask() // by a script that ends before the click
		r.ok(r.act("1", "s"))
		wait := ask()
		r.equal(r.states(), "held:question")

		// A script that asks in a loop loses no click between its rounds.
		r.ok(r.act("2", "s"))
		r.equal(r.read(wait) != "", true)
		r.ok(r.act("3", "s"))
		wait = ask()
		r.equal(r.states(), "held:question delivered waiting")

		r.update(Agent, `[{"id":"b","set":{"label":"Drop"}}]`)
		_, err := r.Take(r.t.Context(), wait)
		r.refused(err, "question_replaced")
	})
}
