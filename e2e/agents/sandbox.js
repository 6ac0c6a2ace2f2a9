// A throwaway machine for an agent: an empty HOME, a git project, and a PATH with only what is put on it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

// The system's folders stay off the PATH, since the developer's own agents and browser may be in them.
const systemPrograms = "bash cat dirname env git grep head ls mkdir ps rm sed sh tmux uname which".split(" ");

/** A program that was started in a sandbox. */
export class Program {
  stdout = "";
  /** Both of its streams, as a terminal would show them. */
  output = "";

  constructor(command, options) {
    this.command = command.join(" ");
    this.child = spawn(command[0], command.slice(1), { ...options, detached: true });
    this.child.stdout.setEncoding("utf8").on("data", (chunk) => {
      this.stdout += chunk;
      this.output += chunk;
    });
    this.child.stderr.setEncoding("utf8").on("data", (chunk) => {
      this.output += chunk;
    });
    this.closed = once(this.child, "close");
  }

  /** Resolves to its standard output once it has succeeded. */
  async finished() {
    const [code, signal] = await this.closed;
    if (code !== 0) throw new Error(`${this.command} ended with ${signal ?? code}:\n${this.output}`);
    return this.stdout;
  }

  /** Resolves as `promise` does, but fails at once if the program ends first. */
  until(promise) {
    const early = this.finished().then(() => {
      throw new Error(`${this.command} ended too soon:\n${this.output}`);
    });
    return Promise.race([promise, early]);
  }

  /** Ends its process group. */
  kill() {
    try {
      if (this.child.pid) process.kill(-this.child.pid, "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
}

export class Sandbox {
  /** @type {Program[]} */
  programs = [];

  constructor() {
    this.root = realpathSync(mkdtempSync(join(tmpdir(), "sandbox-")));
    this.home = this.#folder("home");
    this.project = this.#folder("project");
    this.bin = this.#folder("bin");
    /** All the variables that programs get. */
    this.env = {
      HOME: this.home,
      PATH: this.bin,
      TMPDIR: this.#folder("tmp"),
      SHELL: join(this.bin, "bash"),
      LANG: "C.UTF-8",
      TERM: "xterm-256color",
      EASEL_NO_OPEN: "1",
    };
    this.link("node", process.execPath);
    for (const name of systemPrograms) {
      const places = process.env.PATH.split(delimiter).map((dir) => join(dir, name));
      const path = places.find(existsSync);
      if (path) this.link(name, path);
    }
  }

  #folder(name) {
    const path = join(this.root, name);
    mkdirSync(path);
    return path;
  }

  /** Puts a program on the PATH. */
  link(name, path) {
    symlinkSync(realpathSync(path), join(this.bin, name));
  }

  /** Writes a file, and the folders above it. An object is written as JSON. */
  write(path, content) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }

  /**
   * Installs an agent, set up to use the model at `url`. It knows nothing of Easel yet.
   *
   * @param {import("./agents.js").Agent} agent
   */
  install(agent, url) {
    for (const [name, path] of Object.entries(agent.programs)) {
      this.link(name, join(process.env.EASEL_AGENTS_DIR, "node_modules", path));
    }
    for (const [path, content] of Object.entries(agent.settings(url))) {
      this.write(join(this.home, path), content);
    }
    Object.assign(this.env, agent.env(url));
  }

  /** Starts a command in the project. Its input is empty, unless `stdin` is "pipe". */
  start(command, { stdin = "ignore" } = {}) {
    const program = new Program(command, {
      cwd: this.project,
      env: this.env,
      stdio: [stdin, "pipe", "pipe"],
    });
    this.programs.push(program);
    return program;
  }

  /** Runs a command that must succeed, and resolves to its standard output. */
  run(command) {
    return this.start(command).finished();
  }

  remove() {
    for (const program of this.programs) program.kill();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
