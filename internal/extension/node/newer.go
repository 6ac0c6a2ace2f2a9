package node

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// copilotMajor is the version of Node that Copilot brings, and so the one that extensions are written for.
const copilotMajor = 24

// NewerHint returns a sentence on getting a newer Node, if that may be the cure for an error, or else "".
// The version is that of the Node which threw it, and dir is the extension's folder.
func NewerHint(version, dir, thrown string) string {
	const cure = " Install a newer one, or set EASEL_NODE to its path."
	have := versions(version)
	if len(have) == 0 {
		return ""
	}
	manifest, _ := os.ReadFile(filepath.Join(dir, "package.json")) // most have none
	wanted := gjson.GetBytes(manifest, "engines.node").Str
	if named := versions(wanted); len(named) > 0 && !strings.HasPrefix(wanted, "<") &&
		slices.Compare(have[0], slices.MinFunc(named, slices.Compare)) < 0 {
		return fmt.Sprintf("Its package.json asks for Node.js %.40s, and this is %s.", wanted, version) + cure
	}
	if have[0][0] < copilotMajor && regexp.MustCompile(lacking).MatchString(thrown) {
		return fmt.Sprintf("It may need a newer Node.js than %s.", version) + cure
	}
	return ""
}

// lacking matches what Node 20 says of the modules, functions and syntax that came up to Node 24.
const lacking = `No such built-in module|module 'node:[\w/]+' does not provide an export|Unknown file extension "\.[cm]?ts"` +
	`|require\(\) of ES Module|Invalid regular expression: .*(Invalid group|Duplicate capture group name)` +
	`|\b(WebSocket|navigator|Iterator|URLPattern|Float16Array|CloseEvent|(Async)?DisposableStack) is not defined` +
	`|\b(withResolvers|groupBy|fromAsync|Promise\.try|RegExp\.escape|Error\.isError|URL\.parse|glob|globSync|matchesGlob|styleText` +
	`|parseEnv|loadEnvFile|getBuiltinModule|crypto\.hash|union|intersection|difference|symmetricDifference|isSubsetOf|isSupersetOf` +
	`|isDisjointFrom|(keys|values|entries)\(\.\.\.\)\.(map|filter|find|some|every|reduce|take|drop|toArray)) is not a function`

// versions returns the major and minor number of each version that text names.
func versions(text string) (found [][]int) {
	for _, match := range regexp.MustCompile(`(\d+)(?:\.(\d+))?[.\d]*`).FindAllStringSubmatch(text, -1) {
		major, _ := strconv.Atoi(match[1])
		minor, _ := strconv.Atoi(match[2]) // zero if there is none
		found = append(found, []int{major, minor})
	}
	return found
}
