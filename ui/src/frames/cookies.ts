/**
 * Runs in a frame under localhost, which is of another site than the page. A browser keeps a cookie there only if it is
 * marked for that, which internal/proxy/cookies.go does for those from the server.
 */
export function partitionCookies(): void {
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  if (!location.hostname.endsWith(".localhost") || !cookie) return;
  Object.defineProperty(Document.prototype, "cookie", {
    ...cookie,
    set(text: string) {
      const forThisHost = String(text).replace(/;\s*domain\s*=[^;]*/gi, "");
      cookie.set?.call(this, `${forThisHost}; SameSite=None; Secure; Partitioned`);
    },
  });
}
