package app

import (
	"github.com/easel/easel/internal/chat"
	"github.com/easel/easel/internal/mcpserver"
)

// loadChat gives the desk its chat, in the mode that has one.
func (d *Desk) loadChat(tools *mcpserver.Server) (err error) {
	if d.opts.Mode != mcpserver.Chat {
		return nil
	}
	d.chat, err = chat.New(chat.Config{
		Options: d.opts.Chat, Session: d.session, Store: d.store, Host: d.host, Briefing: tools.Briefing(),
		Dir: d.opts.Extensions.Dir, Home: d.opts.Extensions.Home, Version: d.opts.Version,
	})
	return err
}

// StartChat serves the page, launches the agent if it is known which, and opens the browser.
func (d *Desk) StartChat() error {
	if _, err := d.Link(); err != nil {
		return err
	}
	if err := d.chat.Start(ToolsURL(d.Info())); err != nil {
		return err
	}
	d.Show()
	return nil
}
