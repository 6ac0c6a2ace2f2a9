package faults

import (
	"context"
	"fmt"
	"strings"

	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/easeltest"
)

// numberForm is a surface whose every submission can be told from the others.
const numberForm = `{"surface_id":"form","component":{"type":"form","action":"n","fields":[{"name":"n","type":"number"}]}}`

// A tab is a page whose connection is expected to fail.
type tab struct {
	*easeltest.Page
	// paints makes it confirm what it reads, for calls that run meanwhile.
	paints bool
}

// submit sends a number through numberForm. As on the real page, a repeat has the id of the first try.
func (p tab) submit(ctx context.Context, n int) (refusal gjson.Result, err error) {
	form := p.Snapshot.Get(`surfaces.#(id=="form").root`)
	id := fmt.Sprint("submit ", n)
	err = wsjson.Write(ctx, p.Conn, map[string]any{
		"type": "act", "id": id, "surface": "form", "key": form.Get("key").Str, "sig": form.Get("sig").Str, "values": map[string]int{"n": n},
	})
	for err == nil {
		var data []byte
		if _, data, err = p.Conn.Read(ctx); gjson.GetBytes(data, "id").Str == id {
			return gjson.GetBytes(data, "error"), nil
		} else if err == nil && p.paints {
			err = p.confirm(ctx, data)
		}
	}
	return gjson.Result{}, err
}

// confirm says that a draw or a patch is painted, or else the call that made it would wait a second to hear so.
func (p tab) confirm(ctx context.Context, event []byte) error {
	for _, names := range [][2]string{{"surface.id", "surface.revision"}, {"patch.surface", "patch.revision"}} {
		if found := gjson.GetManyBytes(event, names[:]...); found[0].Exists() {
			return wsjson.Write(ctx, p.Conn, map[string]any{"type": "painted", "surface": found[0].Str, "revision": found[1].Int()})
		}
	}
	return nil
}

// A submission is one message of numberForm, as the agent read it.
type submission struct {
	n           int
	redelivered bool
}

func submissions(text string) (all []submission) {
	for message := range strings.SplitSeq(text, "\n\n") {
		if values, ok := strings.CutPrefix(message, "[canvas: n] "); ok {
			values, envelope, _ := strings.Cut(values, "\n")
			all = append(all, submission{int(gjson.Get(values, "n").Int()), gjson.Get(envelope, "redelivered").Bool()})
		}
	}
	return all
}
