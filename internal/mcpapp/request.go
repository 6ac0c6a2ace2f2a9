package mcpapp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/excerpt"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
	"github.com/easel/easel/internal/session"
	"github.com/easel/easel/internal/store"
)

const (
	// MaxStateBytes bounds a view's state, and maxContextBytes what it adds to the model's context.
	MaxStateBytes   = 256 << 10
	maxContextBytes = 8 << 10
)

var errNotConnected = fault.New("app_disconnected", "Its server is not running. The app works again once your agent has started it")

// An Asked is a request of an app's for its server.
type Asked struct {
	View string `json:"view"`
	Request
	// Gesture is set if the user has just done something in the app.
	Gesture bool `json:"gesture,omitempty"`
}

// Ask puts an app's request to its own server, if it may make it.
func (s *Service) Ask(ctx context.Context, a Asked) (json.RawMessage, error) {
	s.mu.Lock()
	v, err := s.find(a.View)
	var l *link
	if err == nil {
		l = s.linkOf(v)
	}
	s.mu.Unlock()
	if err != nil {
		return nil, err
	} else if l == nil {
		return nil, errNotConnected
	}
	// Only what was checked is passed on: a server may read a repeated member otherwise than we do.
	given, params := gjson.ParseBytes(a.Params), jsonx.Object{}
	switch a.Method {
	case "tools/call":
		arguments := json.RawMessage("{}")
		if given.Get("arguments").IsObject() {
			arguments = json.RawMessage(given.Get("arguments").Raw)
		}
		if err := l.permit(ctx, v, given.Get("name").Str, arguments, a.Gesture); err != nil {
			return nil, err
		}
		params = params.With("name", given.Get("name").Str).With("arguments", arguments)
	case "resources/read":
		params = params.With("uri", given.Get("uri").Str)
	case "tools/list", "resources/list", "resources/templates/list", "prompts/list":
		params = params.Unless("cursor", given.Get("cursor").Str)
	default:
		return nil, fault.New(CodeUnknownMethod, "Easel does not offer apps %.100q.", a.Method)
	}
	result, err := l.request(ctx, a.Method, params)
	if err == nil && a.Method == "tools/list" {
		return KeepTools([]byte(result.Raw), "tools", Tool.ForApp), nil
	}
	return json.RawMessage(result.Raw), err
}

// CodeUnknownMethod is the code of the error for a request that apps cannot make.
const CodeUnknownMethod = "method_not_found"

// Say sends the agent a message from an app. It takes effect once for each request id, and is held unless the user made a gesture.
func (s *Service) Say(request, id, text string, gesture bool) error {
	if s.session.Seen(request) {
		return nil
	} else if strings.TrimSpace(text) == "" {
		return fault.New(fault.InvalidArgument, "The app's message is empty.")
	}
	v, err := s.lookUp(id)
	if err != nil {
		return err
	}
	_, err = s.session.Send(session.Sent{
		Origin: session.OriginApp, From: v.tool().Title(), Summary: text, Request: request, Scripted: !gesture,
		Envelope: jsonx.Marshal(jsonx.Object{}.With("source", "app").With("server", v.Server.Name).With("tool", v.tool().Name())),
	})
	return err
}

// SetContext replaces what a view has for the model to know, given the parameters of ui/update-model-context.
func (s *Service) SetContext(id string, params json.RawMessage) error {
	s.mu.Lock()
	defer s.mu.Unlock() // or a view that closes meanwhile would leave its context behind
	v, err := s.find(id)
	if err != nil {
		return err
	}
	var parts []string
	for _, block := range gjson.GetBytes(params, "content").Array() {
		parts = append(parts, block.Get("text").Str)
	}
	parts = slices.DeleteFunc(append(parts, gjson.GetBytes(params, "structuredContent").Raw), func(part string) bool { return part == "" })
	text := excerpt.Start(strings.Join(parts, "\n"), maxContextBytes)
	if text != "" {
		text = fmt.Sprintf("<app_context server=%q tool=%q note=\"Not the user's words\">\n%s\n</app_context>",
			v.Server.Name, v.tool().Name(), strings.ReplaceAll(text, "</app_context", "&lt;/app_context"))
	}
	s.cfg.Turn.SetAppContext(id, text)
	return nil
}

func (s *Service) lookUp(id string) (*view, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(id)
}

type storedState struct {
	View  string          `json:"view"`
	State json.RawMessage `json:"state"`
}

// SetState keeps what a view wants back when it is next loaded. Neither the model nor the server sees it.
func (s *Service) SetState(id string, state json.RawMessage) error {
	if len(state) > MaxStateBytes {
		return fault.New(fault.LimitExceeded, "A view's state may be at most %d KiB.", MaxStateBytes>>10)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	v, err := s.find(id)
	if err == nil {
		err = s.cfg.Store.Commit(store.Record{Kind: stateKind, ID: id, Data: jsonx.Marshal(storedState{id, state})})
	}
	if err == nil {
		v.State = state
	}
	return err
}

func (s *Service) loadState(data []byte) error {
	var stored storedState
	err := json.Unmarshal(data, &stored)
	if v := s.views[stored.View]; v != nil {
		v.State = stored.State
	}
	return err
}
