package extension

import (
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"
)

// A Verdict is an extension's answer to a permission request.
type Verdict struct {
	ExtensionID string
	Kind        string // as the extension gave it, such as "approve-once" or "reject"
	Approved    bool
	Feedback    string
}

// A PermissionRequest is a question that extensions may answer before the user does.
type PermissionRequest struct {
	// Answered receives the first verdict of an extension that the user lets answer. A handler may
	// stay silent, so ask the user meanwhile.
	Answered <-chan Verdict
	// Expected says whether such an extension has a handler, so that a short wait may spare a prompt.
	Expected bool

	m  *Manager
	id string
}

// RequestPermission emits permission.requested. The request is an object with a "kind", such as
// {"kind":"custom-tool","toolName":...}. The caller must call [PermissionRequest.Complete].
func (m *Manager) RequestPermission(request any) *PermissionRequest {
	answered := make(chan Verdict, 1)
	p := &PermissionRequest{Answered: answered, m: m, id: uuid.NewString()}
	var handlers []*run
	m.mu.Lock()
	m.permissions[p.id] = answered
	for _, e := range m.extensions {
		if e.run != nil && e.offer != nil && e.offer.RequestPermission && e.mayPermit() {
			handlers = append(handlers, e.run)
		}
	}
	m.mu.Unlock()
	p.Expected = len(handlers) > 0
	m.emit(Event{Type: "permission.requested", Data: object{"requestId": p.id, "permissionRequest": request}},
		func(r *run) bool { return r.listens() || slices.Contains(handlers, r) })
	return p
}

// Complete ends the request, whoever decided it, and emits permission.completed.
func (p *PermissionRequest) Complete(approved bool) {
	p.m.mu.Lock()
	delete(p.m.permissions, p.id)
	p.m.mu.Unlock()
	kind := "denied-interactively-by-user"
	if approved {
		kind = "approved"
	}
	p.m.Emit(Event{Type: "permission.completed", Data: object{"requestId": p.id, "result": object{"kind": kind}}})
}

// permit takes an extension's answer, and reports whether it counts.
func (r *run) permit(requestID string, result gjson.Result) bool {
	kind := result.Get("kind").Str
	approved := strings.HasPrefix(kind, "approve")
	// Other kinds, like "user-not-available", leave the question to the user.
	if !approved && kind != "reject" && !strings.HasPrefix(kind, "denied") || !r.tryPermit() {
		return false
	}
	r.m.mu.Lock()
	defer r.m.mu.Unlock()
	answered, open := r.m.permissions[requestID]
	if open {
		delete(r.m.permissions, requestID)
		answered <- Verdict{r.ext.id, kind, approved, result.Get("feedback").Str}
	}
	return open
}
