import { slot } from "../storage";
import { ADDRESS_LENGTH, type Proof } from "../wire";

interface Saved {
  token: string;
  owner?: boolean;
  /** The session that it was last used for. */
  address?: string;
  /** Where the server said that this origin leads. A stranger who passes the page on to Easel comes in elsewhere. */
  entry?: string;
}

/** The length of a token without an address. */
const TOKEN_LENGTH = 26;

/**
 * The tokens that this page could present, best first: this tab's owner token, the link's, this tab's, and
 * the one that another tab used. None is shown to a server that has not proved that it knows it.
 */
export class Tokens {
  readonly #tab = slot<Saved>("sessionStorage", "token");
  readonly #shared = slot<Saved>("localStorage", "token");
  #accepted = this.#tab.read();
  #linked?: Saved;
  /** The session that the page is for. With none, it is that of the port. */
  address = addressInPath() ?? (this.#accepted ?? this.#shared.read())?.address ?? "";

  constructor() {
    this.readLink();
  }

  get any(): boolean {
    return this.#candidates().length > 0;
  }

  /** Takes up a link, by default that in the address bar, and returns whether it has a token. */
  readLink(link: URL | Location = location): boolean {
    const linked = new URLSearchParams(link.hash.slice(1)).get("token");
    if (!linked) return false;
    const split = linked.length === ADDRESS_LENGTH + TOKEN_LENGTH ? ADDRESS_LENGTH : 0;
    this.address = linked.slice(0, split) || (addressInPath() ?? "");
    this.#linked = { token: linked.slice(split) };
    return true;
  }

  /** Returns the best token that a server has proved to know, in answer to a challenge. */
  async choose(challenge: string, { entry, proofs }: Proof): Promise<string | undefined> {
    for (const saved of this.#candidates()) {
      const signature = await sign(saved.token, `${entry} ${challenge}`);
      if ((saved.entry ?? entry) === entry && proofs.includes(signature)) return saved.token;
    }
  }

  /** Keeps the token that opened the session. */
  accept(token: string, owner: boolean, entry: string): void {
    this.#accepted = { token, owner, entry, address: this.address };
    this.#linked = undefined;
    this.#tab.write(this.#accepted);
    if (owner || !this.#shared.read()?.owner) this.#shared.write(this.#accepted);
    // The address bar ends up in screenshots, so the token leaves it once a reload can do without.
    const fragment = this.#tab.read() ? "" : `#token=${token}`;
    history.replaceState(null, "", this.path + location.search + fragment);
  }

  /** The path of the session's page, from which its other routes start. */
  get path(): string {
    return this.address ? `/s/${this.address}/` : "/";
  }

  #candidates(): Saved[] {
    const own = this.#accepted;
    return [own?.owner ? own : undefined, this.#linked, own, this.#shared.read()].filter((saved) => !!saved);
  }
}

export function addressInPath(): string | undefined {
  return /^\/s\/([\w-]+)\//.exec(location.pathname)?.[1];
}

async function sign(token: string, text: string): Promise<string> {
  const bytes = (of: string) => new TextEncoder().encode(of);
  const key = await crypto.subtle.importKey("raw", bytes(token), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(text)))));
}
