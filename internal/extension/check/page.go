package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"regexp"
	"time"
)

const (
	pageTimeout  = 15 * time.Second
	maxRedirects = 10
)

// A page is what a canvas's server answered.
type page struct {
	mediaType string
	// ownAddress is the server's host and port, if the page spells them out.
	ownAddress string
}

// fetch loads a canvas's page as a browser would, without leaving loopback.
func fetch(ctx context.Context, address string) (page, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return page{}, err
	}
	req.Header.Set("Accept", "text/html,*/*")
	jar, _ := cookiejar.New(nil) // it cannot fail
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Jar: jar, Timeout: pageTimeout, CheckRedirect: stayOnLoopback}
	resp, err := client.Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return page{}, fmt.Errorf("the page did not load: %w", failure.Err) // without the URL, which may hold a token
	}
	if err != nil {
		return page{}, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return page{}, fmt.Errorf("the server answered %s for %s", resp.Status, resp.Request.URL.Path)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, 1<<20))
	if err != nil {
		return page{}, fmt.Errorf("the page did not load to its end: %w", err)
	}
	if len(body) == 0 {
		return page{}, errors.New("the page is empty")
	}
	mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	own := regexp.MustCompile(`(127\.0\.0\.1|localhost|\[::1\]):` + req.URL.Port() + `\b`)
	return page{mediaType, string(own.Find(body))}, nil
}

func stayOnLoopback(next *http.Request, via []*http.Request) error {
	host := next.URL.Hostname()
	if ip, _ := netip.ParseAddr(host); !ip.IsLoopback() && host != "localhost" {
		return fmt.Errorf("it redirects to %s, which is not on loopback", host)
	}
	if len(via) >= maxRedirects {
		return errors.New("it redirects without end")
	}
	return nil
}
