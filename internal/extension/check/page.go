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
	"time"
)

const (
	pageTimeout  = 15 * time.Second
	maxRedirects = 10
)

// fetch loads a canvas's page as a browser would, without leaving loopback, and returns its media type.
func fetch(ctx context.Context, address string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	req.Header.Set("Accept", "text/html,*/*")
	jar, _ := cookiejar.New(nil) // it cannot fail
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Jar: jar, Timeout: pageTimeout, CheckRedirect: stayOnLoopback}
	resp, err := client.Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return "", fmt.Errorf("the page did not load: %w", failure.Err) // without the URL, which may hold a token
	}
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the server answered %s for %s", resp.Status, resp.Request.URL.Path)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, 1<<20))
	if err != nil {
		return "", fmt.Errorf("the page did not load to its end: %w", err)
	}
	if len(body) == 0 {
		return "", errors.New("the page is empty")
	}
	mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	return mediaType, nil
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
