// A canvas that shows the address it is given, so that a test can be its server.
import { createCanvas, joinSession } from "@github/copilot-sdk/extension";

await joinSession({
  canvases: [
    createCanvas({
      id: "viewer",
      displayName: "Viewer",
      description: "Shows a page on loopback.",
      inputSchema: {
        type: "object",
        properties: { url: { type: "string" }, title: { type: "string" }, status: { type: "string" } },
        required: ["url"],
      },
      open: ({ input }) => input,
    }),
  ],
});
