package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/chat"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tools"
	"github.com/easel/easel/internal/turn"
)

// followTime is how long the tabs of a session that is replaced have to hear where to go.
const followTime = 300 * time.Millisecond

// openFirst opens the named session, or else one that can be resumed, or else a new one.
func (a *App) openFirst() (*OpenSession, error) {
	if a.opts.Session != "" {
		return a.open(a.opts.Session, a.opts, nil)
	}
	list, _ := a.opts.Project.List() // what stops the listing also stops the first write, which reports it
	var name string
	var links *store.Info
	if a.opts.Parent != nil {
		name = lastOf(*a.opts.Parent, list)
	} else if !a.opts.scripted() && !a.opts.Alone {
		name, links = a.latest(list)
	}
	s, refusal := a.open(name, a.opts, links)
	if refusal == nil || name == "" {
		return s, refusal
	}
	// The user did not ask for that session, so the agent still gets a canvas, in a new one that says why.
	s, err := a.open("", a.opts, nil)
	if err == nil && !errors.Is(refusal, store.ErrRunning) {
		s.warn(fmt.Sprintf("This is a new session, because Easel could not %v.", refusal))
	}
	return s, err
}

// lastOf returns the name of the session that an agent's process had last, unless that is running. Any other conversation
// starts clean, until it names itself.
func lastOf(parent bridge.Owner, list []store.Listing) string {
	i := slices.IndexFunc(list, func(l store.Listing) bool { return l.Parent == parent.PID && parent.RanAt(l.Used) })
	if i < 0 || list[i].Running {
		return ""
	}
	return list[i].Name
}

// latest returns the name of the project's latest session of the same kind, if that can be resumed. A chat takes over its links
// in any case, so that its tab comes back to life.
func (a *App) latest(list []store.Listing) (name string, links *store.Info) {
	for _, l := range list {
		agentID, isChat := chat.Owner(a.opts.Project, l.Name)
		if isChat != (a.opts.Chat != nil) || l.ForReview() {
			continue
		}
		if isChat && !l.Running && l.Err == nil {
			links = &l.Info
		}
		if l.Resumable() && (agentID == "" || agentID == cmp.Or(a.opts.Chat.Agent, agentID)) {
			name = l.Name
		}
		break
	}
	return name, links
}

// scripted reports whether the agent only plays one, as in the tour.
func (o Options) scripted() bool {
	if o.Chat == nil {
		return false
	}
	spec, _ := o.Chat.Spec()
	return spec.Scripted()
}

// calling prepares for a tool call from the agent on the standard streams.
func (a *App) calling(c tools.Caller) error {
	bridged := a.bridge != nil && a.bridge.Called(c.Conversation)
	// A variable is read for the first call alone, and only with no bridge to ask, since it is not kept up
	// to date; and only for the agent that sets it, since one that another has started inherits it.
	if first := !a.called.Swap(true); first && !bridged && c.Conversation == "" {
		c.Conversation = os.Getenv(c.Agent.ConversationVariable)
	}
	d, err := a.join(c.Conversation)
	if err == nil && a.opts.mode() != turn.Waiting {
		d.SetBridge(bridged)
	}
	return err
}

// join says which conversation an agent in a terminal is in, if that is not "". A conversation owns its session, so another
// brings back its own or begins a new one. A session that does not know whose it is belongs to the first that is named, unless it
// has shown nothing and that one has a session already.
func (a *App) join(conversation string) (*turn.Dispatcher, error) {
	if conversation == "" {
		return a.Current().Turn, nil
	}
	a.switching.Lock()
	defer a.switching.Unlock()
	s := a.Current()
	if known := s.Info().Conversations; !a.pinned && !slices.Contains(known, conversation) {
		if name := a.opts.Project.ByConversation(conversation); len(known) > 0 || name != "" && !s.shown.Load() {
			a.switchTo(name, len(known) > 0)
		}
	}
	d := a.Current().Turn
	return d, d.Session.SetConversation(conversation)
}

// switchTo goes on in the named session, or for "" in a new one. If the named one cannot be opened, it takes a new one only if
// it must leave the present one.
func (a *App) switchTo(name string, mustLeave bool) {
	old := a.Current()
	next, refusal := a.open(name, a.opts, nil)
	if refusal != nil {
		defer func() {
			a.Current().warn(fmt.Sprintf("This is not the session of your conversation, because Easel could not %v.", refusal))
		}()
		if name != "" && mustLeave {
			a.switchTo("", true)
		}
		return
	}
	old.Session.EndWaits()
	if old.watched() {
		next.shown.Store(true)
		if link, err := next.Link(); err == nil {
			page.Replaced.Publish(old.Session, link)
			ctx, cancel := context.WithTimeout(old.ctx, followTime)
			defer cancel()
			old.Session.AwaitNoPage(ctx)
		}
	}
	a.replace(old, next)
}

// switchChat puts another conversation's session in the place of a chat's. It takes over the
// links, so the open tabs follow. The page's request that asks for it ends before the old session is closed.
func (a *App) switchChat(from *OpenSession, name string, with chat.Options) error {
	if !a.switching.TryLock() {
		return fault.New("chat_busy", "Easel is still closing the last conversation. Try again in a moment.")
	}
	opts := a.opts
	opts.Chat, opts.Requested = &with, false
	next, err := a.open(name, opts, new(from.Info()))
	if err != nil {
		a.switching.Unlock()
		return fault.New("chat_unavailable", "Easel could not %v.", err)
	}
	next.shown.Store(true)
	next.announced = from.OwnerLink()
	if _, err := next.Link(); err != nil {
		defer a.switching.Unlock()
		return errors.Join(err, next.close(true))
	}
	page.Replaced.Publish(from.Session, "")
	safe.Go(func() {
		defer a.switching.Unlock() // which Close waits for
		a.replace(from, next)
	})
	return nil
}

// replace closes a session and starts another, in that order since their extensions may need one port. The caller holds
// a.switching.
func (a *App) replace(old, next *OpenSession) {
	a.current.Store(next)
	if err := old.close(true); err != nil {
		next.warn(fmt.Sprintf("The previous session did not close cleanly: %v.", err))
	}
	if err := next.start(); err != nil {
		next.warn(fmt.Sprintf("Easel could not %v.", err))
	}
	a.MCP.OfferTools(next.Host.Extensions.Tools())
}
