package extension

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/canvas"
	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/extension/node"
	"github.com/easel/easel/internal/extension/rpc"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/safe"
)

const protocolVersion = 3

// What one process may ask of the session. Rates are per second.
const (
	logRate, logBurst   = 10, 200
	sendRate, sendBurst = 1, 50
	maxRequests         = 1024
	maxLogLine          = 16 << 10
	maxProblem          = 1 << 10
)

// handle serves a request from the process. Those that cannot wait for an extension are served in
// order, which also slows a process that floods. The others get a goroutine.
func (r *run) handle(req rpc.Request) {
	m := r.m
	param := func(name string) gjson.Result { return gjson.GetBytes(req.Params, name) }
	switch req.Method {
	case "easel.started":
		r.version.Store(new(param("version").Str))
	case "easel.loaded":
		r.update(func() { r.loaded = true })
	case "easel.listening":
		r.listening.Store(true)
		r.acted()
	case "easel.threw":
		r.threw = describeThrow(param("code").Str, param("message").Str)
	case "connect", "ping":
		r.reply(req, object{"ok": true, "protocolVersion": protocolVersion}, nil)
	case "session.resume":
		r.join(req)
	case "session.detach", "session.destroy":
		r.detach()
		r.reply(req, object{"success": true}, nil)
	case "session.log":
		err := r.log(param("level").Str, param("message").String(), param("ephemeral").Bool())
		r.reply(req, object{"eventId": uuid.NewString()}, err)
	case "session.send":
		id, err := r.send(req.Params)
		r.reply(req, object{"messageId": id}, err)
	case "session.extensions.sendAttachmentsToMessage":
		r.reply(req, nil, r.attach(param("attachments")))
	case "session.tools.handlePendingToolCall", "session.commands.handlePendingCommand":
		r.reply(req, object{"success": r.resolve(param("requestId").Str, req.Params)}, nil)
	case "session.permissions.handlePendingPermissionRequest":
		r.reply(req, object{"success": r.permit(param("requestId").Str, param("result"))}, nil)
	case "session.getMessages":
		r.reply(req, object{"events": append([]Event{}, m.cfg.Host.History()...)}, nil)
	case "session.canvas.open", "session.canvas.action.invoke", "session.canvas.close", "session.abort",
		"session.extensions.reload", "session.extensions.enable", "session.extensions.disable",
		"session.ui.elicitation", "session.ui.ephemeralQuery":
		r.acted()
		select {
		case r.slots <- struct{}{}:
			m.workers.Go(func() {
				result, err := safe.Call(func() (any, error) { return r.command(req) })
				<-r.slots
				// A process that is being stopped, perhaps by its own reload, should not die of a rejection.
				if r.ctx.Err() == nil {
					r.reply(req, result, err)
				}
			})
		default:
			r.reply(req, nil, fault.New(fault.LimitExceeded, "At most %d requests can be in progress.", maxRequests))
		}
	default:
		if result := m.query(req.Method); result != nil {
			r.reply(req, result, nil)
			return
		}
		refusal := unsupported(req.Method)
		if !r.refused[refusal] && len(r.refused) < maxRequests {
			r.refused[refusal] = true
			r.ext.log.Printf("%s", refusal)
		}
		r.conn.Reply(req, nil, &rpc.Error{Code: rpc.MethodNotFound, Message: refusal})
	}
}

func (r *run) reply(req rpc.Request, result any, err error) {
	var failure *rpc.Error
	if err != nil {
		failure = &rpc.Error{Code: rpc.InternalError, Message: err.Error(), Data: jsonx.Marshal(fault.From(err))}
	}
	r.conn.Reply(req, result, failure)
}

func describeThrow(code, message string) string {
	message = excerpt.Start(message, maxProblem)
	switch {
	case code == "NODE_TOO_OLD":
		return "Node.js " + message + " is too old. " + node.Advice
	case code == "ERR_MODULE_NOT_FOUND" && strings.Contains(message, "Cannot find package"):
		return message + ". Run `npm install` in its folder"
	}
	return message
}

// command serves a method that may wait for the user, a model or an extension, even for this one.
func (r *run) command(req rpc.Request) (any, error) {
	m, ctx := r.m, r.ctx
	m.mu.Lock()
	starting := r.ext.status == Starting
	m.mu.Unlock()
	if starting {
		if req.Method == "session.extensions.reload" {
			return nil, errors.New("an extension cannot reload while it is starting, since that would never end")
		}
		// The entry file may be waiting for this call, so the call cannot wait for the entry file.
		r.update(func() { r.loaded = true })
	}

	switch req.Method {
	case "session.canvas.open":
		open := canvas.OpenRequest{From: r.ext.id}
		if err := decode(req.Params, &open); err != nil {
			return nil, err
		}
		return m.cfg.Canvases.Open(ctx, open)
	case "session.canvas.action.invoke":
		invoke := canvas.InvokeRequest{From: r.ext.id}
		if err := decode(req.Params, &invoke); err != nil {
			return nil, err
		}
		result, err := m.cfg.Canvases.Invoke(ctx, invoke)
		return object{"result": result}, err
	case "session.canvas.close":
		return nil, m.cfg.Canvases.Close(ctx, gjson.GetBytes(req.Params, "instanceId").Str)
	case "session.extensions.reload":
		return nil, m.Reload(ctx, "")
	case "session.ui.elicitation":
		return r.elicit(req.Params)
	case "session.ui.ephemeralQuery":
		return r.consultModel(req.Params)
	case "session.abort":
		return object{"success": true}, m.cfg.Host.Abort()
	default:
		e, err := m.suspend(gjson.GetBytes(req.Params, "id").Str, req.Method == "session.extensions.disable")
		if err != nil {
			return nil, err
		}
		return nil, m.awaitReady(ctx, e)
	}
}

func decode(params json.RawMessage, into any) error {
	if err := json.Unmarshal(params, into); err != nil {
		return fault.New(fault.InvalidArgument, "The parameters cannot be read: %v.", err)
	}
	return nil
}

// log shows a line in the timeline. Debug lines, and lines that come too fast, go only to the file.
func (r *run) log(level, message string, ephemeral bool) error {
	e := r.ext
	message = node.Plain(message)
	switch level {
	case "warn", "warning":
		level = "warning"
	case "error", "debug":
	default:
		level = "info"
	}
	if !ephemeral {
		e.log.Printf("%s: %s", level, message)
	}
	if level == "debug" {
		return nil
	}
	if !r.logs.Allow() {
		if r.muted {
			return nil
		}
		r.muted = true
		level, ephemeral = "warning", false
		message = fmt.Sprintf("This extension logs more than %d lines a second. The excess is only in its log file.", logRate)
	}
	message = excerpt.Start(message, maxLogLine)
	if err := r.m.cfg.Host.Log(LogEntry{e.id, e.name, level, message, ephemeral}); err != nil {
		return err
	}
	r.m.Emit(Event{Type: "session." + level, Data: object{level + "Type": "notification", "message": message}, Ephemeral: ephemeral})
	return nil
}

func (r *run) send(params json.RawMessage) (string, error) {
	r.acted()
	msg := Message{ExtensionID: r.ext.id, ExtensionName: r.ext.name}
	if err := decode(params, &msg); err != nil {
		return "", err
	}
	if strings.TrimSpace(msg.Prompt) == "" && len(msg.Attachments) == 0 {
		return "", fault.New(fault.InvalidArgument, "session.send needs a prompt.")
	}
	for i, a := range msg.Attachments {
		if a.Path != "" && !filepath.IsAbs(a.Path) {
			msg.Attachments[i].Path = filepath.Join(r.m.cfg.Dir, a.Path)
		}
	}
	if err := r.maySend(); err != nil {
		return "", err
	}
	return r.m.cfg.Host.Send(msg)
}

func (r *run) attach(attachments gjson.Result) error {
	r.acted()
	if !attachments.IsArray() {
		return fault.New(fault.InvalidArgument, "attachments must be an array.")
	}
	if err := r.maySend(); err != nil {
		return err
	}
	return r.m.cfg.Host.Attach(r.ext.id, json.RawMessage(attachments.Raw))
}

// maySend keeps one extension from filling the inbox that the user's clicks need too.
func (r *run) maySend() error {
	if r.sends.Allow() {
		return nil
	}
	return fault.New(fault.LimitExceeded, "An extension can send %d messages at once, and then %d a second.", sendBurst, sendRate)
}
