package extension

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/extension/rpc"
)

// A heldJoin is a join that has been checked but not answered.
type heldJoin struct {
	request rpc.Request
	offer   *offer
}

// join handles session.resume, which carries everything that the extension declares.
func (r *run) join(req rpc.Request) {
	m, e := r.m, r.ext
	r.asked = true
	o, err := parseOffer(req.Params, m.cfg.ReservedTools)
	if err == nil {
		err = os.MkdirAll(m.scopes.Workspace(), 0o700)
	}
	if err != nil {
		r.reply(req, nil, err)
		r.update(func() {
			e.fail(fmt.Sprintf("joinSession was refused: %v", err))
			m.dropCache(r.found)
		})
		return
	}
	if o.Easel == nil {
		r.listening.Store(true)
	}
	if o.SystemMessage != nil && o.SystemMessage.Mode == "replace" {
		e.log.Printf(`warning: systemMessage mode "replace" is treated as "append", since the agent's own prompt is not Easel's`)
	}
	_, withheld := m.environment()
	requested := slices.DeleteFunc(slices.Clone(o.Env), func(name string) bool { return withheld[name] == "" })
	slices.Sort(requested)
	r.update(func() {
		e.wants = Access{Env: slices.Compact(requested), Permissions: o.wantsPermissions()}
		r.held = &heldJoin{req, o}
		r.admit()
	})
}

// admit answers the held join, unless the user has yet to decide about a variable. The caller holds m.mu.
func (r *run) admit() {
	m, e, join := r.m, r.ext, r.held
	if asks, _ := e.access(); len(asks.Env) > 0 {
		return
	}
	r.held, r.joined, e.offer = nil, true, join.offer
	if m.resolveTools(); e.run != r {
		return
	}
	r.reply(join.request, object{
		"sessionId":     m.cfg.SessionID,
		"workspacePath": m.scopes.Workspace(),
		"startTime":     m.started.UTC().Format(time.RFC3339),
		"capabilities": object{
			"extensions": true,
			"ui":         object{"canvases": true, "elicitation": true, "mcpApps": false},
		},
		"openCanvases":                m.readyInstances(),
		"grantedEnvironmentVariables": e.grantedEnv(),
	}, nil)
	if e.status == Running { // it left and has joined again
		r.remember()
		m.workers.Go(func() {
			m.publish()
			m.cfg.Canvases.Revive(r.ctx, e.id)
		})
	}
}

// detach withdraws what the join declared. The process stays, and may join again.
func (r *run) detach() {
	r.update(func() {
		r.joined, r.ext.offer, r.ext.wants = false, nil, Access{}
		r.ext.losses++
	})
}

func (m *Manager) readyInstances() []canvas.Instance {
	return slices.DeleteFunc(m.cfg.Canvases.Instances(), func(i canvas.Instance) bool { return i.State != canvas.Ready })
}
