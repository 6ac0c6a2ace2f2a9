// Package canvas keeps the canvases that extensions declare and the instances that are open.
//
// It owns the rules between a caller and a provider: ids, schema checks, re-opening, loopback-only
// URLs, deadlines, and staleness while a provider is away. No lock is held while a provider runs,
// so a handler may call back into the [Registry], even about its own instance.
package canvas

import (
	"context"
	"encoding/json"
)

// The codes of the [fault.Error] values that a [Registry] or a [Provider] returns.
const (
	CodeInputInvalid        = "canvas_input_invalid"
	CodeReservedActionName  = "canvas_reserved_action_name"
	CodeActionNoHandler     = "canvas_action_no_handler"
	CodeHandlerError        = "canvas_handler_error"
	CodeNotFound            = "canvas_not_found"
	CodeAmbiguous           = "canvas_ambiguous"
	CodeActionNotFound      = "canvas_action_not_found"
	CodeInstanceIDInvalid   = "canvas_instance_id_invalid"
	CodeInstanceNotFound    = "canvas_instance_not_found"
	CodeInstanceConflict    = "canvas_instance_conflict"
	CodeURLNotLoopback      = "canvas_url_not_loopback"
	CodeProviderUnavailable = "canvas_provider_unavailable"
	CodeTimeout             = "canvas_timeout"
)

// The methods that a [Provider] is called with.
const (
	MethodOpen   = "canvas.open"
	MethodInvoke = "canvas.action.invoke"
	MethodClose  = "canvas.close"
)

// A Provider is the extension behind some canvases.
type Provider interface {
	// Call runs a method in the extension, after starting it if it is idle or waiting for it if it
	// is starting. It returns when ctx ends. Its other failures are [fault.Error] values.
	Call(ctx context.Context, method string, params Params) (json.RawMessage, error)
}

// Params say which instance a call to a [Provider] is about.
type Params struct {
	ExtensionID string          `json:"extensionId"`
	CanvasID    string          `json:"canvasId"`
	InstanceID  string          `json:"instanceId"`
	ActionName  string          `json:"actionName,omitempty"`
	Input       json.RawMessage `json:"input,omitempty"`
}

// A State says whether an instance's provider has it open.
type State string

// The states of an [Instance].
const (
	Ready State = "ready"
	Stale State = "stale"
)

// An Instance is one open panel of a canvas.
type Instance struct {
	InstanceID    string          `json:"instanceId"`
	ExtensionID   string          `json:"extensionId"`
	ExtensionName string          `json:"extensionName"`
	CanvasID      string          `json:"canvasId"`
	Title         string          `json:"title"`
	Status        string          `json:"status,omitempty"`
	URL           string          `json:"url,omitempty"` // the provider's own; empty while stale
	Input         json.RawMessage `json:"input,omitempty"`
	State         State           `json:"state"`
	// Dormant marks a stale instance whose canvas is not declared at present.
	Dormant bool `json:"dormant,omitempty"`
	// Problem says why the last attempt to bring a stale instance back failed.
	Problem string `json:"problem,omitempty"`
}

func (i Instance) params() Params {
	return Params{ExtensionID: i.ExtensionID, CanvasID: i.CanvasID, InstanceID: i.InstanceID}
}

// An Opening is an instance that has just been opened, focused or brought back.
type Opening struct {
	Instance
	// Reopen is set when the caller asked for an instance that already existed with that input.
	Reopen bool `json:"reopen"`
	// Revived is set when nobody asked to see the instance, so it should not take the focus.
	Revived bool `json:"-"`
}

// An Observer hears of every change in a [Registry], one at a time and in order. Its methods may
// call [Registry.Instances], [Registry.Catalog] and the like, but nothing that changes the registry,
// and they must not wait for an extension.
type Observer interface {
	// Opened comes before the registry records the opening. An error refuses it.
	Opened(Opening) error
	// Stale reports an instance that lost its provider, or a stale one that changed.
	Stale(Instance)
	// Closing comes before the provider's onClose, which may wait for its HTTP clients to leave.
	Closing(Instance)
	// Closed reports an instance that is gone.
	Closed(Instance)
	// CatalogChanged reports that [Registry.Catalog] has a new answer.
	CatalogChanged()
}
