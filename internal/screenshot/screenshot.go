// Package screenshot takes screenshots of pages, with a Chrome or Chromium that is on the machine.
//
// Each picture has a headless browser and an empty profile of its own, and both are gone when it has been
// taken. The browser is driven over a pair of pipes, so it opens no port, and the page's address, which
// holds a token, is neither on its command line nor on disk.
package screenshot

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/easel/easel/internal/fault"
)

// Error codes of this package.
const (
	CodeNoBrowser = "browser_not_found"
	CodeFailed    = "capture_failed"
)

// Sizes, in CSS pixels.
const (
	// Width and viewHeight are those of a canvas tab on a laptop.
	Width, viewHeight = 1000, 800
	// maxHeight is how much of a page is taken.
	maxHeight = 4000
	// maxSide is the most that models take of an image's side. A taller picture is scaled down to it.
	maxSide = 2000
)

const timeout = 24 * time.Second

// maxResizes ends the chase of a page that grows with the view.
const maxResizes = 3

// awaitRest is an expression that resolves to the page's height, once the page has come to rest.
//
//go:embed await_rest.js
var awaitRest string

// A Shot is a picture of a page.
type Shot struct {
	PNG []byte
	// Taken is how much of the page's Height it shows.
	Taken, Height int
}

// Take returns a picture of the page at url. program names the browser; by default, one is looked for.
// An error is a [fault.Error], unless ctx ended.
func Take(ctx context.Context, program, url string) (Shot, error) {
	path, err := Find(program)
	if err != nil {
		return Shot{}, err
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	b, err := launch(limited, path)
	if err != nil {
		return Shot{}, fault.New(CodeFailed, "The browser %s did not start: %v.", path, err)
	}
	shot, err := b.shoot(url)
	lastWords := b.close()
	switch {
	case err == nil:
		return shot, nil
	case ctx.Err() != nil:
		return Shot{}, ctx.Err()
	case limited.Err() != nil:
		return Shot{}, fault.New(CodeFailed, "No picture was ready after %v. A script in the page may be running without end.", timeout)
	case errors.Is(err, errGone):
		return Shot{}, fault.New(CodeFailed,
			"The browser %s ended without taking a picture. EASEL_CHROME can name another. It said: %q", path, lastWords)
	}
	return Shot{}, fault.New(CodeFailed, "No picture was taken: %v.", err)
}

func (b *browser) shoot(url string) (Shot, error) {
	if err := b.open(url); err != nil {
		return Shot{}, err
	}
	// A browser does not draw the frames that are out of view, so they get their size only once the view has
	// grown. Nor may the picture reach beyond the view: that resizes it once more, and catches frames blank.
	view := viewHeight
	height, err := b.measure()
	for range maxResizes {
		if err != nil || min(height, maxHeight) <= view {
			break
		}
		view = min(height, maxHeight)
		if err = b.resize(view); err == nil {
			height, err = b.measure()
		}
	}
	if err != nil {
		return Shot{}, err
	}
	taken := min(max(height, 1), view)
	var picture struct{ Data []byte }
	err = b.call("Page.captureScreenshot", params{
		"clip": params{"x": 0, "y": 0, "width": Width, "height": taken, "scale": min(1, maxSide/float64(taken))},
	}, &picture)
	return Shot{PNG: picture.Data, Taken: taken, Height: height}, err
}

// open shows url in a tab that keeps nothing on disk.
func (b *browser) open(url string) error {
	var made struct{ BrowserContextID, TargetID, SessionID, ErrorText string }
	if err := b.call("Target.createBrowserContext", params{}, &made); err != nil {
		return err
	}
	if err := b.call("Target.createTarget", params{"url": "about:blank", "browserContextId": made.BrowserContextID}, &made); err != nil {
		return err
	}
	if err := b.call("Target.attachToTarget", params{"targetId": made.TargetID, "flatten": true}, &made); err != nil {
		return err
	}
	b.tab = made.SessionID
	light := []params{{"name": "prefers-color-scheme", "value": "light"}}
	if err := errors.Join(
		b.call("Page.enable", params{}, nil),
		b.call("Emulation.setEmulatedMedia", params{"features": light}, nil),
		b.resize(viewHeight),
		b.call("Page.navigate", params{"url": url}, &made),
	); err != nil {
		return err
	}
	if made.ErrorText != "" {
		return fmt.Errorf("the page did not load (%s)", made.ErrorText)
	}
	return nil
}

func (b *browser) resize(height int) error {
	return b.call("Emulation.setDeviceMetricsOverride", params{"width": Width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

// measure waits for the page to come to rest, and returns its height.
func (b *browser) measure() (height int, err error) {
	var outcome struct {
		Result struct {
			Value       json.RawMessage
			Description string
		}
	}
	// A page that goes on to another takes the script with it.
	for range 3 {
		if err = b.call("Runtime.evaluate", params{"expression": awaitRest, "awaitPromise": true}, &outcome); err == nil {
			break
		}
	}
	if err == nil && json.Unmarshal(outcome.Result.Value, &height) != nil {
		err = fmt.Errorf("measure the page: %.200s", outcome.Result.Description)
	}
	return height, err
}
