package mcpapp

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/dialog"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/jsonx"
)

// maxShownBytes bounds the arguments that the user is shown.
const maxShownBytes = 4000

const alwaysSchema = `{"type":"object","properties":{"always":{"type":"boolean","title":"Always for this tool"}}}`

// permit returns nil if a view may call a tool, and asks the user if it must. Closing the view withdraws the question.
func (l *link) permit(ctx context.Context, v *view, name string, arguments json.RawMessage, gesture bool) error {
	listed, err := l.conn.Call(ctx, MethodTool, []string{name})
	if err != nil {
		return err
	}
	tool := Tool{gjson.ParseBytes(listed)}
	if !tool.IsObject() || !tool.ForApp() {
		return fault.New("tool_not_found", "Its server has no tool %.100q for apps.", name)
	} else if !tool.needsConsent(v.tool()) {
		return nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(v.alive, func() { cancel(errClosed) })()
	select {
	case v.consent <- struct{}{}:
		defer func() { <-v.consent }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	grants := l.grants(v.Server)
	if slices.Contains(grants.list(), name) {
		return nil
	}
	declined := fault.New("declined", "The user did not allow the call of %.100q.", name)
	if v.declined[name] && !gesture { // or an app that polls would ask without end
		return declined
	}
	result, err := l.askOwner(ctx, v, tool, arguments)
	if err != nil {
		return err
	}
	if result.Action != dialog.Accept && ctx.Err() != nil { // the tab or the app has gone, and the user has not said no
		return context.Cause(ctx)
	}
	if v.declined[name] = result.Action != dialog.Accept; v.declined[name] {
		return declined
	}
	if gjson.GetBytes(jsonx.Marshal(result.Content), "always").Bool() {
		return l.changeGrants(func() error { return grants.add(name) })
	}
	return nil
}

func (l *link) askOwner(ctx context.Context, v *view, tool Tool, arguments json.RawMessage) (dialog.Result, error) {
	fields, err := dialog.Fields(gjson.Parse(alwaysSchema))
	if err != nil {
		return dialog.Result{}, err
	}
	message := fmt.Sprintf("May it call the tool %.100q of %s? Your agent is not asked.", tool.Name(), v.Server.Name)
	var shown bytes.Buffer
	if _ = json.Indent(&shown, arguments, "", "  "); shown.Len() > maxShownBytes {
		message += fmt.Sprintf("\n\n%.*s\n\nThe arguments go on, and have %d bytes in all.", maxShownBytes, &shown, len(arguments))
	} else if shown.String() != "{}" {
		message += "\n\n" + shown.String()
	}
	asker := dialog.Asker{Name: "The app " + v.tool().Title()}
	return l.cfg.Turn.Host.Dialogs.Ask(ctx, asker, dialog.Question{Message: message, Fields: fields, Accept: "Allow"})
}

// Revoke has the apps of a view's server ask again about every tool.
func (s *Service) Revoke(id string) error {
	v, err := s.lookUp(id)
	if err != nil {
		return err
	}
	return s.changeGrants(func() error { return os.RemoveAll(string(s.grants(v.Server))) })
}

func (s *Service) changeGrants(change func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publish()
	return change()
}

// grants is a folder with a file for each tool that the apps of one server, in one project, may always call.
type grants string

func (s *Service) grants(server Server) grants {
	return grants(filepath.Join(s.cfg.Home, "apps", digest(s.cfg.Store.Info().Project+"\n"+server.Key)))
}

func (g grants) list() (names []string) {
	files, _ := os.ReadDir(string(g))
	for _, file := range files {
		if name, _ := os.ReadFile(filepath.Join(string(g), file.Name())); digest(string(name)) == file.Name() {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return names
}

func (g grants) add(tool string) error {
	return errors.Join(os.MkdirAll(string(g), 0o700), os.WriteFile(filepath.Join(string(g), digest(tool)), []byte(tool), 0o600))
}

func digest(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }
