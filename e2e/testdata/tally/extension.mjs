// A canvas with actions and no page.
import { CanvasError, createCanvas, joinSession } from "@github/copilot-sdk/extension";

let count = 0;

await joinSession({
  canvases: [
    createCanvas({
      id: "tally",
      displayName: "Tally",
      description: "Keeps a count.",
      open: () => ({ status: "Counting" }),
      actions: [
        {
          name: "add",
          description: "Raises the count.",
          inputSchema: { type: "object", properties: { by: { type: "integer" } }, required: ["by"] },
          handler({ input }) {
            if (count + input.by < 0) throw new CanvasError("below_zero", "The count cannot be negative.");
            count += input.by;
            return { count };
          },
        },
      ],
    }),
  ],
});
