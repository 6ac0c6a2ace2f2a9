import { slot } from "../storage";

interface Saved {
  token: string;
  owner: boolean;
}

/**
 * The tokens that this page could present, best first: this tab's owner token, the link's, this tab's, and
 * the one that another tab used. A token is passed over only once the server has refused it.
 */
export class Tokens {
  readonly #tab = slot<Saved>("sessionStorage", "token");
  readonly #shared = slot<Saved>("localStorage", "token");
  readonly #refused = new Set<string>();
  #accepted = this.#tab.read();
  #linked = linkedToken();

  get best(): string | undefined {
    const own = this.#accepted;
    const candidates = [own?.owner && own.token, this.#linked, own?.token, this.#shared.read()?.token];
    return candidates.find((token): token is string => !!token && !this.#refused.has(token));
  }

  /** Takes up a link that was pasted into this tab. */
  readLink(): void {
    this.#linked = linkedToken() ?? this.#linked;
  }

  accept(token: string, owner: boolean): void {
    this.#accepted = { token, owner };
    this.#tab.write(this.#accepted);
    const shared = this.#shared.read();
    if (owner || !shared?.owner || this.#refused.has(shared.token)) this.#shared.write(this.#accepted);
    // The address bar ends up in screenshots, so the token leaves it once a reload can do without.
    if (this.#tab.read()) history.replaceState(null, "", location.pathname + location.search);
  }

  refuse(token: string): void {
    this.#refused.add(token);
  }
}

function linkedToken(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("token");
}
