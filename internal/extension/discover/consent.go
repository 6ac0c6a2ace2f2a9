package discover

import (
	"crypto/rand"
	"maps"
	"slices"
	"strings"
)

// keptVersions is how many versions of an extension's code keep their trust, and how many sessions keep theirs.
const keptVersions = 10

// Consent is what the user has decided about one extension folder.
type Consent struct {
	Trusted  bool `json:"trusted,omitempty"`
	Disabled bool `json:"disabled,omitempty"`
	// Permissions says whether the extension may answer or skip permission requests. It is nil until
	// the user has been asked.
	Permissions *bool `json:"permissions,omitempty"`
	// Env says, for each withheld variable that the user was asked about, whether it was granted.
	Env map[string]bool `json:"env,omitempty"`
	// Code is the digest of the project extension's [Code] that the trust and the grants were given to.
	// It is empty in decisions from the first format, which cover the code that is next found.
	Code string `json:"code,omitempty"`
	// Edited is set if the trust was carried to Code, which the user has not agreed to as such.
	Edited bool `json:"edited,omitempty"`
	// Others is what was allowed to other code, the latest first.
	Others []Allowance `json:"others,omitempty"`
}

// An Allowance is the trust and the grants of one version of the code, or of any code in one session.
type Allowance struct {
	Code        string   `json:"code"` // a digest, or a key from [NewSessionKey]
	Trusted     bool     `json:"trusted,omitempty"`
	Permissions bool     `json:"permissions,omitempty"`
	Env         []string `json:"env,omitempty"`
}

const sessionPrefix = "session "

// NewSessionKey returns what stands in place of a digest for any code that one session runs. No other session
// has the key, so what is allowed under it ends with that session, however it ends, and can be revoked from anywhere.
func NewSessionKey() string { return sessionPrefix + rand.Text() }

func isSessionKey(code string) bool { return strings.HasPrefix(code, sessionPrefix) }

// Allows reports whether there is any trust or grant for [Consent.Code].
func (c Consent) Allows() bool { return c.allowance().allows() }

// AllowsSome reports whether there is any trust or grant for any code.
func (c Consent) AllowsSome() bool { return c.Allows() || len(c.Others) > 0 }

func (a Allowance) allows() bool { return a.Trusted || a.Permissions || len(a.Env) > 0 }

func (c Consent) allowance() Allowance {
	a := Allowance{Code: c.Code, Trusted: c.Trusted, Permissions: c.Permissions != nil && *c.Permissions}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		if c.Env[name] {
			a.Env = append(a.Env, name)
		}
	}
	return a
}

// LastTrusted returns the digest of the code that was trusted last, or "".
func (c Consent) LastTrusted() string {
	for _, a := range append([]Allowance{c.allowance()}, c.Others...) {
		if a.Trusted && !isSessionKey(a.Code) {
			return a.Code
		}
	}
	return ""
}

// Covering returns the decisions that hold for the code with a digest, or under a session's key. What was allowed
// to other code moves to [Consent.Others]. What was refused stays so, and is no longer allowed to any code.
func (c Consent) Covering(code string) Consent {
	all := c.Others
	if c.Code == code || c.Code == "" && c.Allows() {
		c.Code = code
	} else {
		all = append([]Allowance{c.allowance()}, all...)
		c.Code, c.Trusted, c.Edited, c.Env = code, false, false, maps.Clone(c.Env)
		maps.DeleteFunc(c.Env, func(_ string, granted bool) bool { return granted })
		if c.Permissions != nil && *c.Permissions {
			c.Permissions = nil
		}
	}
	c.Others = nil
	for _, a := range all {
		if a = c.withoutRefused(a); a.Code == code {
			c.allow(a)
		} else if a.allows() {
			c.Others = append(c.Others, a)
		}
	}
	return c
}

func (c Consent) withoutRefused(a Allowance) Allowance {
	var env []string
	for _, name := range a.Env {
		if granted, decided := c.Env[name]; granted || !decided {
			env = append(env, name)
		}
	}
	a.Env, a.Permissions = env, a.Permissions && (c.Permissions == nil || *c.Permissions)
	return a
}

func (c *Consent) allow(a Allowance) {
	c.Trusted, c.Edited = c.Trusted || a.Trusted, false
	if a.Permissions {
		c.Permissions = new(true)
	}
	env := map[string]bool{}
	maps.Copy(env, c.Env)
	for _, name := range a.Env {
		env[name] = true
	}
	if len(env) > 0 {
		c.Env = env
	}
}

// Decide changes the decisions for the code with a digest, or under a session's key. Those for other code stay.
func (c *Consent) Decide(code string, change func(*Consent)) {
	before := *c
	*c = c.Covering(code)
	change(c)
	if isSessionKey(code) {
		*c = c.Covering(before.Code)
		c.Edited = before.Edited
	}
	count := map[bool]int{false: 1}
	var kept []Allowance
	for _, a := range c.Others {
		if count[isSessionKey(a.Code)]++; count[isSessionKey(a.Code)] <= keptVersions {
			kept = append(kept, a)
		}
	}
	c.Others = kept
}

// InSession reports whether anything is allowed under a session's key.
func (c Consent) InSession(key string) bool {
	return slices.ContainsFunc(c.Others, func(a Allowance) bool { return a.Code == key })
}

// EndSession drops what was allowed under a session's key.
func (c *Consent) EndSession(key string) {
	c.Others = slices.DeleteFunc(slices.Clone(c.Others), func(a Allowance) bool { return a.Code == key })
}

// carry gives the trust and the grants to an edit of the code too. Of a row of edits only the last keeps them.
func (c *Consent) carry(digest string) {
	carried, edited := c.allowance(), c.Code != ""
	if c.Code == digest || !c.Allows() {
		return
	}
	if c.Edited {
		c.Code = digest
	}
	agreed := slices.ContainsFunc(c.Others, func(a Allowance) bool { return a.Code == digest })
	c.Decide(digest, func(c *Consent) {
		c.allow(carried)
		c.Edited = edited && !agreed
	})
}

// Within returns the decisions without what later ones for the same code no longer allow.
func (c Consent) Within(later Consent) Consent {
	c.Trusted, c.Disabled, c.Env = c.Trusted && later.Trusted, c.Disabled || later.Disabled, maps.Clone(c.Env)
	for name, granted := range c.Env {
		if still, decided := later.Env[name]; granted && decided {
			c.Env[name] = still
		} else if granted {
			delete(c.Env, name)
		}
	}
	if c.Permissions != nil && *c.Permissions {
		c.Permissions = later.Permissions
	}
	return c
}

// Revoke takes back the trust in every version, and every answer about access.
func (c *Consent) Revoke() { *c = Consent{Disabled: c.Disabled} }
