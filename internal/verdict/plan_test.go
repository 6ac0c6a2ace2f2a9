package verdict

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/frames"
	"github.com/easel/easel/internal/review"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tables"
	"github.com/easel/easel/internal/tools"
	"github.com/easel/easel/internal/turn"
)

func newService(t *testing.T) *Service {
	st := store.NewProject(t.TempDir(), t.TempDir()).New()
	t.Cleanup(func() { st.Close() })
	s, err := session.Open(st)
	if err != nil {
		t.Fatal(err)
	}
	reviews, err := review.Open(review.Config{Session: s, Store: st})
	if err != nil {
		t.Fatal(err)
	}
	framed, err := frames.Open(frames.Config{Session: s, Store: st})
	if err != nil {
		t.Fatal(err)
	}
	return &Service{
		Turn: &turn.Dispatcher{Session: s}, Summon: func() error { return nil }, Listed: func() bool { return false },
		Tools: &tools.Service{Session: s, Reviews: reviews, Frames: framed, Tables: tables.New(s, files.Folders{}, nil)},
	}
}

func TestAHookGivesUpWithoutATabOrInTime(t *testing.T) {
	for name, test := range map[string]struct {
		user  func(*session.Session)
		after time.Duration
	}{
		"no tab comes":   {func(*session.Session) {}, arrivalTime},
		"the tab closes": {func(s *session.Session) { visit(s, time.Hour) }, time.Hour + returnTime},
		"it reloads first": {func(s *session.Session) {
			visit(s, time.Hour)
			time.Sleep(returnTime / 2)
			visit(s, time.Hour)
		}, 2*time.Hour + returnTime/2 + returnTime},
		"it stays open": {func(s *session.Session) { visit(s, HookTime+time.Hour) }, HookTime + time.Second}, // and confirms no paint
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, began, left := newService(t), time.Now(), make(chan struct{})
				go func() {
					defer close(left)
					test.user(s.Turn.Session)
				}()
				if v := s.ForHook(t.Context(), Plan{Text: "Book the pier."}); v != nil || time.Since(began) != test.after {
					t.Errorf("it returned %v after %v", v, time.Since(began))
				}
				if f := s.Turn.Session.Surfaces()[0]; f.Review || f.Plan {
					t.Error("the plan can still be approved")
				}
				<-left
			})
		})
	}
}

func TestAPlanWaitsWhileItsTabShowsAnotherSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := newService(t), time.Now()
		s.Listed = func() bool { return time.Since(began) < time.Hour }
		if v := s.ForHook(t.Context(), Plan{Text: "Book the pier."}); v != nil || time.Since(began) != time.Hour {
			t.Errorf("it returned %v after %v", v, time.Since(began))
		}
	})
}

func visit(s *session.Session, d time.Duration) {
	defer s.Connect(true).Disconnect()
	time.Sleep(d)
}

func TestAPlanThatWouldHideWordsIsShownAsWritten(t *testing.T) {
	for markdown, want := range map[string]bool{
		"Fix it. <!-- and more -->":               true,
		"<details>\n\nMore\n\n</details>":         true,
		"Fix it.\n\n[//]: # (and more)":           true,
		"Remove `<!-- old -->`.":                  false,
		"```html\n<details><!-- x -->\n```":       false,
		"See [the docs][1].\n\n[1]: docs/plan.md": false,
	} {
		if got := hidesText([]byte(markdown)); got != want {
			t.Errorf("%q hides text: %v", markdown, got)
		}
	}
}
