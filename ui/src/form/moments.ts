// An input holds a date and time on the user's clock, and the agent gives and gets them with a zone.

const MINUTE = 60_000;

/** A moment that names its zone, as the user's clock shows it. Any other text stays as it is. */
export function localTime(text: string): string {
  if (!/T.*(Z|[+-]\d\d:\d\d)$/.test(text)) return text;
  const moment = new Date(text);
  return new Date(moment.getTime() - offsetAt(moment) * MINUTE).toISOString().slice(0, 16);
}

/** What the user's clock shows, with the offset that their zone has then. */
export function zonedTime(local: string): string {
  const offset = offsetAt(new Date(local));
  if (Number.isNaN(offset)) return local;
  const span = new Date(Math.abs(offset) * MINUTE).toISOString().slice(11, 16);
  return `${local}:00${offset > 0 ? "-" : "+"}${span}`;
}

/** Zones of long ago have seconds, which RFC 3339 has no room for. */
function offsetAt(moment: Date): number {
  return Math.trunc(moment.getTimezoneOffset());
}
