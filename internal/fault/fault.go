// Package fault defines the one error type that crosses the wire, to agents and to the page.
package fault

import (
	"errors"
	"fmt"
)

// Codes that several packages share. A package declares the codes that are its own.
const (
	Internal        = "internal_error"
	InvalidArgument = "invalid_argument"
	LimitExceeded   = "limit_exceeded"
)

// An Error is a failure with a stable code, and a message that says what to do instead.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Details any    `json:"details,omitempty"`
}

// New returns an [Error] with a formatted message.
func New(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// From returns the [Error] in err's chain, or else err's text under the code [Internal].
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Code: Internal, Message: err.Error()}
}
