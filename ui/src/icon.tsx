const paths = {
  check: "M3 8.5l3.2 3.2L13 4.5",
  close: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  comment:
    "M3.5 2.5h9A1.5 1.5 0 0114 4v6a1.5 1.5 0 01-1.5 1.5H8L5 14v-2.5H3.5A1.5 1.5 0 012 10V4a1.5 1.5 0 011.5-1.5z",
  annotate:
    "M3 2h10a1.5 1.5 0 011.5 1.5v7A1.5 1.5 0 0113 12H8l-3 2.5V12H3a1.5 1.5 0 01-1.5-1.5v-7A1.5 1.5 0 013 2zM8 4.8v4.4M5.8 7h4.4",
  pin: "M3 13V8a5 5 0 115 5z",
  plus: "M8 3.5v9M3.5 8h9",
  down: "M8 3v10M4 9l4 4 4-4",
  grip: "M6 4h.5M9.5 4h.5M6 8h.5M9.5 8h.5M6 12h.5M9.5 12h.5",
  filter: "M2.5 3.5h11L9.5 8.5v4l-3 1v-5z",
  open: "M6 4l4 4-4 4",
  bell: "M4 11.5V7a4 4 0 018 0v4.5M2.5 11.5h11M6.5 14h3",
  sessions: "M2.5 2.5h4.5v4.5H2.5zM9 2.5h4.5v4.5H9zM2.5 9h4.5v4.5H2.5zM9 9h4.5v4.5H9z",
  clock: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 5v3l2 1.5",
  sidebar:
    "M3.5 2.5h9A1.5 1.5 0 0114 4v8a1.5 1.5 0 01-1.5 1.5h-9A1.5 1.5 0 012 12V4a1.5 1.5 0 011.5-1.5zM6.5 2.5v11",
  chats:
    "M3.5 3h9A1.5 1.5 0 0114 4.5v5a1.5 1.5 0 01-1.5 1.5H8l-3 2.5V11H3.5A1.5 1.5 0 012 9.5v-5A1.5 1.5 0 013.5 3z",
  save: "M8 2.5v7.5M5 7.5l3 3 3-3M3 13.5h10",
  theme: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 5.5l3.5-2M8 8.5l5.5-3M8 11.5l6-3.5",
  easel: "M2.5 3h11v7.5h-11zM8 1.5V3M5.5 10.5l-1.5 4M10.5 10.5l1.5 4",
};

/** A decorative line icon in the text's colour. */
export function Icon({ name, size = 16 }: { name: keyof typeof paths; size?: number }) {
  return (
    <svg class="icon" width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} vector-effect="non-scaling-stroke" />
    </svg>
  );
}
