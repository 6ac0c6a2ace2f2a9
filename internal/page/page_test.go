package page

import (
	"fmt"
	"log/slog"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
)

func TestAPanicFailsItsRequestAlone(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.DiscardHandler))
	st := store.NewProject(t.TempDir(), "/project").New()
	defer st.Close()
	s, err := session.Open(st)
	if err != nil {
		t.Fatal(err)
	}
	// With no tables and no turn, a slow request and an ordered one each meet a nil pointer.
	client := (&Service{Session: s}).Connect(Owner)
	defer client.Close()
	for _, c := range [][2]string{{"series", fault.Internal}, {"unpause_extension", fault.Internal}, {"resend", session.CodeMessageChanged}} {
		if err := client.Handle(t.Context(), fmt.Appendf(nil, `{"id":"1","type":%q}`, c[0])); err != nil {
			t.Fatal(err)
		}
		var reply gjson.Result
		for reply.Get("type").Str != "reply" {
			if events, _ := client.Next(t.Context()); len(events) > 0 {
				reply = gjson.ParseBytes(events[len(events)-1])
			}
		}
		if got := reply.Get("error.code").Str; got != c[1] {
			t.Errorf("%s got %s", c[0], reply)
		}
	}
}
