package session

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/surface"
)

func (r *rig) update(by Audience, updates string) {
	u, err := surface.ParseUpdate(fmt.Appendf(nil, `{"surface_id":"s","updates":%s}`, updates), "")
	r.ok(err)
	_, err = r.Revise(by, "s", u.Revise)
	r.ok(err)
}

func (r *rig) storedPatches() (n int) {
	r.ok(r.store.Close())
	st, err := r.project.Open("test")
	r.ok(err)
	r.ok(st.Load(patchKind, func([]byte) error { n++; return nil }))
	r.ok(st.Close())
	r.restart()
	return n
}

func TestPatchesSurviveRestartsAndDoNotPileUp(t *testing.T) {
	run(t, func(r *rig) {
		table := `"component":{"type":"table","id":"t","columns":["n"],"rows":[{"n":"` + strings.Repeat("x", 1000) + `"}]}`
		r.draw("s", table)
		var most int
		for i := range 100 {
			r.update(Agent, fmt.Sprintf(`[{"id":"t","append":[{"n":%d}]}]`, i))
			if i%7 == 0 {
				most = max(most, r.storedPatches())
				r.equal(r.shown(`surfaces.0.[revision,root.rows]`).Raw, fmt.Sprintf("[%d]", i+2))
				r.equal(gjson.Get(r.Surfaces()[0].Root.String(), `[rows.#,rows.@reverse.0.0]`).Raw, fmt.Sprintf("[%d,%d]", i+2, i))
			}
		}
		r.equal(most > 0 && most < 20, true)
		r.draw("s", table)
		r.update(Agent, `[{"id":"t","append":[{"n":1}]}]`)
		r.equal(r.storedPatches(), 1)
		r.ok(r.CloseSurface("s"))
		r.equal(r.storedPatches(), 0)
	})
}

func TestPageGetsOnlyTheChange(t *testing.T) {
	run(t, func(r *rig) {
		r.draw("s", `"component":{"type":"button","id":"b","label":"Go","action":"go"}`)
		p := r.Connect(true)
		defer p.Disconnect()
		p.Events()
		r.update(Shell, `[{"id":"b","set":{"variant":"danger"}}]`)
		r.equal(gjson.GetBytes(p.Events()[0], "patch.[revision,edits.#.set]").Raw, `[2,[{"variant":"danger"}]]`)

		// A script's update leaves the clicks with the agent.
		r.ok(r.act("1", "s"))
		r.equal(r.read(Wait{}), clicked)
	})
}

func TestUpdateThatLosesARaceIsMadeAgain(t *testing.T) {
	run(t, func(r *rig) {
		r.draw("s", `"component":{"type":"list","id":"l","items":["a"]}`)
		u, err := surface.ParseUpdate([]byte(`{"surface_id":"s","updates":[{"id":"l","append":["c"]}]}`), "")
		r.ok(err)
		raced := false
		_, err = r.Revise(Agent, "s", func(t surface.Tree) (surface.Revision, error) {
			if !raced {
				raced = true
				r.update(Agent, `[{"id":"l","append":["b"]}]`)
			}
			return u.Revise(t)
		})
		r.ok(err)
		r.equal(r.shown("surfaces.0.root.items").Raw, `["a","b","c"]`)
	})
}
