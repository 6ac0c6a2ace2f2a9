package app

import (
	"fmt"

	"github.com/easel/easel/internal/bridge"
	"github.com/easel/easel/internal/mcpserver"
)

// bridged words the tools for the agent's bridge, if it has one and stays to be woken by it.
func (a *App) bridged(cfg mcpserver.Config) mcpserver.Config {
	b := a.opts.Bridge
	if b == nil || !b.Agent.Stays(b.Owner.Args) {
		return cfg
	}
	cfg.Mode, cfg.Bridge = mcpserver.Bridged, bridgeOf{a}
	if b.Agent.Holds() {
		cfg.Mode = mcpserver.Held
	}
	return cfg
}

// listenForBridge lets the agent's bridge find this process. If it cannot, the tools still work.
func (a *App) listenForBridge() {
	if a.opts.Bridge == nil {
		return
	}
	cfg := *a.opts.Bridge
	cfg.Home, cfg.Dir, cfg.Briefer = a.opts.Extensions.Home, a.opts.Extensions.Dir, a.Tools
	cfg.Desk = func(conversation string) (bridge.Desk, error) { return a.deskFor(conversation) }
	var err error
	if a.bridge, err = bridge.Listen(cfg); err != nil {
		a.Desk().warn(fmt.Sprintf("A click will not wake the agent, because Easel could not %v.", err))
	}
}

func (a *App) closeBridge() error {
	if a.bridge == nil {
		return nil
	}
	return a.bridge.Close()
}

// bridgeOf stands for an app's bridge, which starts after its tools are made.
type bridgeOf struct{ app *App }

func (b bridgeOf) Called(conversation string) bool {
	return b.app.bridge != nil && b.app.bridge.Called(conversation)
}
