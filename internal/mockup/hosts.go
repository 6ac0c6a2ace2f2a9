package mockup

import (
	"net/url"
	"slices"
	"strings"

	"github.com/easel/easel/internal/files"
	"github.com/easel/easel/internal/lazy"
)

// maxNotedHosts is well above what an owner can allow.
const maxNotedHosts = 100

// plainHost keeps out wildcards, and whatever else has a meaning in a policy.
var plainHost = lazy.Regexp(`^[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63}){0,9}(:\d{1,5})?$`)

// OriginOf returns the origin of an address on the web, or "" for any other address.
func OriginOf(address string) string {
	address = strings.TrimSpace(address)
	if strings.HasPrefix(address, "//") {
		address = "http:" + address // which, in a policy, covers https too
	}
	// A browser takes paths that Go does not, such as one with a bare percent sign.
	scheme, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		rest = rest[:end]
	}
	usual := map[string]string{"http": ":80", "https": ":443"}[strings.ToLower(scheme)]
	if usual == "" {
		return ""
	}
	u, err := url.Parse(strings.ToLower(scheme + "://" + rest))
	if err != nil || !plainHost().MatchString(u.Host) {
		return ""
	}
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, usual)
}

// HostsIn returns the origins that the tags, styles and imports of some markup load from. It reads no file.
func HostsIn(markup string) []string {
	if !strings.Contains(markup, "//") {
		return nil
	}
	b := newBundler(files.Folders{}, "", nil)
	b.page(markup)
	return b.hosts
}

func (b *bundler) noteHost(address string) {
	if !strings.Contains(address[:min(len(address), 32)], "//") {
		return
	}
	origin := OriginOf(address)
	if origin == "" || len(b.hosts) >= maxNotedHosts || slices.Contains(b.hosts, origin) {
		return
	}
	b.hosts = append(b.hosts, origin)
	// Its style sheets are of no use without their fonts, for which the owner would be asked a second time.
	if strings.HasSuffix(origin, "//fonts.googleapis.com") {
		b.noteHost("https://fonts.gstatic.com")
	}
}
