package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/easel/easel/internal/chat"
	"github.com/easel/easel/internal/fault"
	"github.com/easel/easel/internal/page"
	"github.com/easel/easel/internal/safe"
	"github.com/easel/easel/internal/store"
	"github.com/easel/easel/internal/tools"
	"github.com/easel/easel/internal/turn"
)

// openFirst opens the named session, or else the project's latest of the same kind if that can be resumed, or
// else a new one. A chat and an agent in a terminal do not take up each other's sessions unasked.
func (a *App) openFirst() (*OpenSession, error) {
	if a.opts.Session != "" {
		return a.open(a.opts.Session, a.opts, nil)
	}
	list, _ := a.opts.Project.List() // what stops the listing also stops the first write, which reports it
	var name string
	var links *store.Info
	for _, l := range list {
		agentID, isChat := chat.Owner(a.opts.Project, l.Name)
		if isChat != (a.opts.Chat != nil) || l.ForReview() {
			continue
		}
		if isChat && !l.Running && l.Err == nil && !a.opts.scripted() {
			links = &l.Info // so that its tab, if that is still open, comes back to life
		}
		if l.Resumable() && !a.opts.scripted() && (agentID == "" || agentID == cmp.Or(a.opts.Chat.Agent, agentID)) {
			name = l.Name
		}
		break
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

// join says which conversation an agent in a terminal is in, if that is not "". If another session has served
// the first that it names, and nothing has been shown in this one, that session takes this one's place.
func (a *App) join(conversation string) (*turn.Dispatcher, error) {
	if conversation == "" {
		return a.Current().Turn, nil
	}
	a.switching.Lock()
	defer a.switching.Unlock()
	if s := a.Current(); !a.pinned && !s.shown.Load() && !slices.Contains(s.Info().Conversations, conversation) {
		a.switchTo(a.opts.Project.ByConversation(conversation))
	}
	a.pinned = true
	d := a.Current().Turn
	return d, d.Session.SetConversation(conversation)
}

func (a *App) switchTo(name string) {
	if name == "" {
		return
	}
	if next, err := a.open(name, a.opts, nil); err != nil {
		a.Current().warn(fmt.Sprintf("This is not the session of your conversation, because Easel could not %v.", err))
	} else {
		a.replace(a.Current(), next)
	}
}

// switchChat puts another conversation's session in the place of a chat's. It takes over the
// links, so the open tabs follow. The page's request that asks for it ends before the old session is closed.
func (a *App) switchChat(from *OpenSession, name string, with chat.Options) error {
	if !a.switching.TryLock() {
		return fault.New("chat_busy", "Easel is still closing the last conversation. Try again in a moment.")
	}
	opts := a.opts
	opts.Chat = &with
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
	page.Replaced.Publish(from.Session, true)
	safe.Go(func() {
		defer a.switching.Unlock() // which Close waits for
		a.replace(from, next)
	})
	return nil
}

// replace closes a session and starts another, in that order since both may need one port. The caller holds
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
