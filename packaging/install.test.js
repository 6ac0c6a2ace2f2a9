// Installs Easel as its users do, outside the checkout and from local files: the packages that `make packages` has
// left in bin/release, and HEAD by `go install`. `make test-packages` runs it.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const MODULE = "github.com/easel/easel";
const PLATFORM = `${process.platform}-${process.arch}`;

const readJSON = (path) => JSON.parse(fs.readFileSync(path, "utf8"));
const released = (name) => resolve("bin/release", name);
const sha256 = (path) => createHash("sha256").update(fs.readFileSync(path)).digest("hex");
const output = (command, args, options) =>
  execFileSync(command, args, { encoding: "utf8", stdio: "pipe", ...options }).trim();

const { version } = readJSON(released("metadata.json"));
const launcher = released(`easel-easel-${version}.tgz`);
const tarballs = [launcher, released(`easel-easel-${PLATFORM}-${version}.tgz`)];
const npxEasel = ["--yes", ...tarballs.map((file) => `--package=${file}`), "easel"];

/** A user with an empty home and project, an npm that is offline, and no agent on the PATH. */
function newUser(t) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "easel packages-")));
  t.after(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const [bin, home, cwd, temp] = ["bin", "home", "project", "tmp"].map((name) => join(root, name));
  for (const dir of [bin, home, cwd, temp]) fs.mkdirSync(dir);
  for (const name of ["node", "npm", "npx", "sh", "uname", "dirname", "chmod"]) {
    fs.symlinkSync(output("sh", ["-c", `command -v ${name}`]), join(bin, name));
  }
  const env = {
    PATH: bin,
    HOME: home,
    TMPDIR: temp,
    EASEL_HOME: join(root, "state"),
    EASEL_NO_OPEN: "1",
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  return { root, options: { cwd, env } };
}

/** Installs tarballs as `npm install -g` does, and returns the command. */
function installGlobally({ root, options }, files) {
  output("npm", ["install", "--global", "--prefix", join(root, "npm"), ...files], options);
  return join(root, "npm/bin/easel");
}

function playTour({ root }, program) {
  execFileSync("npx", ["playwright", "test", "e2e/demo.spec.js", "--grep", "the tour plays"], {
    env: { ...process.env, EASEL_BIN: program, EASEL_TEST_OUTPUT: join(root, "results") },
    encoding: "utf8",
  });
}

/** Starts an MCP server, draws on it, stops it, and returns the result of the draw. */
async function draw(command, args, options, component = { type: "text", text: "Hello" }) {
  const client = new Client({ name: "packages", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, ...options, stderr: "ignore" }));
  try {
    const result = await client.callTool({ name: "render_ui", arguments: { surface_id: "a", component } });
    assert.ok(!result.isError, result.content[0].text);
    return JSON.parse(result.content[0].text);
  } finally {
    await client.close();
  }
}

/** Starts the tour in a process group of its own, and resolves once it has printed its link. */
async function startTour(t, program, options) {
  const child = spawn(program, ["demo"], { ...options, detached: true, stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => child.kill());
  const closed = once(child, "close");
  let printed = "";
  await new Promise((done, fail) => {
    child.stderr.on("data", (chunk) => {
      printed += chunk;
      if (printed.includes("http://127.0.0.1")) done();
    });
    closed.then(() => fail(new Error(`the tour ended: ${printed}`)));
  });
  return { pid: child.pid, closed };
}

test("the npm packages", async (t) => {
  const user = newUser(t);
  const easel = installGlobally(user, tarballs);

  await t.test("have no install script", () => {
    for (const file of tarballs) {
      assert.equal(JSON.parse(output("tar", ["-xzOf", file, "package/package.json"])).scripts, undefined);
    }
  });

  await t.test("play the tour", () => playTour(user, easel));

  await t.test("pass on arguments, errors and the exit code", () => {
    const { status, stdout, stderr } = spawnSync(easel, ["setup", "$no such"], user.options);
    assert.deepEqual([status, `${stdout}`], [1, ""]);
    assert.match(`${stderr}`, /\$no such/);
  });

  for (const [signal, group] of [["SIGTERM"], ["SIGHUP"], ["SIGINT"], ["SIGINT", "group"]]) {
    await t.test(`let Easel clean up after ${signal} to the ${group ?? "launcher"}`, async (t) => {
      const temp = fs.mkdtempSync(join(user.root, "tmp-"));
      const tour = await startTour(t, easel, { ...user.options, env: { ...user.options.env, TMPDIR: temp } });
      assert.notDeepEqual(fs.readdirSync(temp), []);
      process.kill(group ? -tour.pid : tour.pid, signal);
      assert.deepEqual(await tour.closed, [0, null]);
      assert.deepEqual(fs.readdirSync(temp), []);
    });
  }

  await t.test("end as the binary did, or say why it could not start", () => {
    const binary = join(user.root, `npm/lib/node_modules/@easel/easel-${PLATFORM}/bin/easel`);
    const endOf = (script) => {
      fs.writeFileSync(binary, `#!/bin/sh\n${script}\n`);
      const { status, signal } = spawnSync(easel, user.options);
      return signal ?? status;
    };
    assert.deepEqual(["exit 42", "kill -TERM $$", "kill -KILL $$"].map(endOf), [42, "SIGTERM", "SIGKILL"]);
    fs.chmodSync(binary, 0o644);
    assert.match(`${spawnSync(easel, user.options).stderr}`, /^easel: cannot run .*EACCES/);
  });
});

test("the launcher names the platform's package when that is missing", (t) => {
  const user = newUser(t);
  const { status, stdout, stderr } = spawnSync(installGlobally(user, [launcher]), ["mcp"], user.options);
  assert.deepEqual([status, `${stdout}`], [1, ""]);
  assert.match(
    `${stderr}`,
    new RegExp(`^easel: the package @easel/easel-${PLATFORM},.* not installed`),
  );
});

test("through npx", async (t) => {
  const { options } = newUser(t);

  await t.test("Easel knows its agent, whose session it resumes", async () => {
    const { packageArguments } = readJSON(released("server.json")).packages[0];
    const args = [...npxEasel, ...packageArguments.map((argument) => argument.value)];
    for (const revision of [1, 2]) assert.equal((await draw("npx", args, options)).revision, revision);
  });

  await t.test("setup registers a program that needs neither npx's cache nor Node", async () => {
    const printed = JSON.parse(output("npx", [...npxEasel, "setup", "other"], options));
    fs.rmSync(printed.mcpServers.easel.command);
    assert.match(output("npx", [...npxEasel, "setup", "gemini"], options), /`easel` is not on your PATH/);
    fs.rmSync(join(options.env.HOME, ".npm"), { recursive: true });
    for (const settings of [printed, readJSON(join(options.env.HOME, ".gemini/settings.json"))]) {
      const { command, args } = settings.mcpServers.easel;
      const drawn = await draw(command, args, { ...options, env: { ...options.env, PATH: "/nowhere" } });
      assert.match(drawn.page, /^http:/);
    }
  });
});

test("the bundle that server.json names shows a file from the user's folder", async (t) => {
  const { root, options } = newUser(t);
  const { identifier, fileSha256 } = readJSON(released("server.json")).packages[1];
  const bundle = released(basename(identifier));
  assert.equal(sha256(bundle), fileSha256);

  const [unpacked, folder] = [join(root, "bundle"), join(root, "notes, old")];
  output("unzip", [bundle, "-d", unpacked]);
  fs.mkdirSync(folder);
  fs.writeFileSync(join(folder, "runs.csv"), "run,minutes\n1,12\n");
  const { command, args } = readJSON(join(unpacked, "manifest.json")).server.mcp_config;
  const values = { __dirname: unpacked, "user_config.folder": folder };
  const filled = args.map((arg) => arg.replace(/\$\{(.+?)\}/g, (_, name) => values[name]));
  const table = { type: "table", source: "runs.csv" };
  assert.match((await draw(command, filled, { ...options, cwd: "/" }, table)).page, /^http:/);
});

test("the cask names the archives by their digests", () => {
  const cask = fs.readFileSync(released("homebrew/Casks/easel.rb"), "utf8");
  const archives = fs.readdirSync(released(".")).filter((name) => name.endsWith(".tar.gz"));
  assert.notEqual(archives.length, 0);
  for (const name of archives) {
    assert.ok(cask.includes(`sha256 "${sha256(released(name))}"`), name);
    const members = output("tar", ["-tzf", released(name)]).split("\n");
    const linked = [...cask.matchAll(/(?:binary|_completion) "(.+)"/g)].map((match) => match[1]);
    assert.equal(linked.filter((path) => members.includes(path)).length, 4);
  }
});

test("`go install` from a git URL plays the tour", (t) => {
  const user = newUser(t);
  const remote = join(user.root, "easel.git");
  output("git", ["init", "--bare", "--initial-branch=main", remote]);
  output("git", ["-C", remote, "fetch", "--no-tags", "--update-shallow", resolve("."), "HEAD:main"]);
  const [modules, proxy] = output("go", ["env", "GOMODCACHE", "GOPROXY"]).split("\n");
  // The flags are the release's, so what that has compiled is used again. The user's module cache is only read.
  output("go", ["install", "-trimpath", "-modcacherw", `${MODULE}@latest`], {
    cwd: user.options.cwd,
    env: {
      ...process.env,
      CGO_ENABLED: "0",
      GOBIN: join(user.root, "go/bin"),
      GOMODCACHE: join(user.root, "go/modules"),
      GOPROXY: `${pathToFileURL(join(modules, "cache/download"))},${proxy}`,
      GOPRIVATE: "github.com/easel",
      GOSUMDB: "off",
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: `url.${pathToFileURL(remote)}.insteadOf`,
      GIT_CONFIG_VALUE_0: `https://${MODULE}`,
    },
  });
  const easel = join(user.root, "go/bin/easel");
  assert.ok(
    output(easel, ["--version"], user.options).includes(output("git", ["rev-parse", "HEAD"]).slice(0, 12)),
  );
  playTour(user, easel);
});
