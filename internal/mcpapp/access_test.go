package mcpapp

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/easel/easel/internal/jsonx"
)

func declaring(source string) Access {
	return accessOf(gjson.Parse(`{"csp":{"connectDomains":[` + string(jsonx.Marshal(source)) + `]}}`))
}

func reserved(port int) bool { return port == 12345 }

func TestOnlyHostsCanBeDeclared(t *testing.T) {
	for source, granted := range map[string]bool{
		"https://api.example.com": true, "wss://*.example.com:8443": true, "cdn.example.com/lib/": true, "http://localhost:3000": true,

		"*": false, "https:": false, "https://*": false, "https://*.com": false, "'unsafe-inline'": false, "a.example; frame-src *": false,
		"a.example b.example": false, "http://localhost": false, "http://localhost:*": false, "http://*.localhost:9": false,
		"http://a.localhost:9": false, "http://127.0.0.1:12345": false, "http://LOCALHOST:12345": false, "http://localhost:012345": false,
	} {
		if policy := declaring(source).policy(reserved); strings.Contains(policy, "connect-src data: blob: "+source) != granted {
			t.Errorf("declaring %q gives %s", source, policy)
		}
	}
}

func FuzzADeclarationAddsOneSourceAtMost(f *testing.F) {
	f.Add("https://a.example; script-src *")
	plain := Access{}.policy(reserved)
	f.Fuzz(func(t *testing.T, source string) {
		policy := declaring(source).policy(reserved)
		if strings.Count(policy, ";") != strings.Count(plain, ";") || len(strings.Fields(policy)) > len(strings.Fields(plain))+1 ||
			strings.Count(policy, "'") != strings.Count(plain, "'") || strings.Contains(policy, ",") {
			t.Errorf("declaring %q gives %s", source, policy)
		}
	})
}

func TestWhichCallsNeedConsent(t *testing.T) {
	opener := Tool{gjson.Parse(`{"name":"open"}`)}
	for tool, want := range map[string]bool{
		`{"name":"write"}`: true,
		`{"name":"write","annotations":{"readOnlyHint":"true"}}`: true,
		`{"name":"open","annotations":{"destructiveHint":true}}`: true,
		`{"name":"open"}`: false,
		`{"name":"read","annotations":{"readOnlyHint":true}}`:    false,
		`{"name":"write","_meta":{"ui":{"visibility":["app"]}}}`: false,
	} {
		if got := (Tool{gjson.Parse(tool)}).needsConsent(opener); got != want {
			t.Errorf("%s: got %v", tool, got)
		}
	}
}
