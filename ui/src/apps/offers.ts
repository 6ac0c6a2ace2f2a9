// Links and downloads that an app asks for. Each waits for the user.

/** Something that only the user's click on Easel's own page carries out. */
export type Offer = { link: string } | { file: File };

export function linkOffer(url: unknown): Offer {
  if (typeof url !== "string" || !/^(https?:\/\/|mailto:)/i.test(url) || !URL.canParse(url))
    throw new Error("Only a web or mail address can be opened.");
  return { link: new URL(url).href };
}

interface Resource {
  uri?: string;
  text?: string;
  blob?: string;
}

/** Takes an embedded resource, or a link to one that `read` fetches from the app's server. */
export async function downloadOffer(item: unknown, read: (uri: string) => Promise<unknown>): Promise<Offer> {
  const { resource, uri }: { resource?: Resource; uri?: string } = Object(item);
  if (!resource && /^https?:/i.test(String(uri))) return linkOffer(uri);
  const found: Resource | undefined = resource ?? Object(await read(String(uri))).contents?.[0];
  const content = found?.blob ? Uint8Array.from(atob(found.blob), (byte) => byte.charCodeAt(0)) : found?.text;
  if (content === undefined) throw new Error("The file has no content.");
  return { file: new File([content], fileName(String(found?.uri ?? uri))) };
}

/** The last part of an address, with nothing in it that could hide its ending or lead to another folder. */
export function fileName(uri: string): string {
  const last =
    uri
      .replace(/[?#].*/s, "")
      .split("/")
      .findLast(Boolean) ?? "";
  const decoded = new URLSearchParams(`name=${last.replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? "";
  return (
    decoded
      .replace(/[\p{C}\\/:*?"<>|]/gu, "_")
      .replace(/^[.\s]+|[.\s]+$/g, "")
      .slice(-120) || "download"
  );
}
