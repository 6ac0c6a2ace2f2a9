import { MermaidError, parse, render } from "mermaid";
import { delay } from "../delay";
import { seriesColor } from "../theme/palette";
import { type ColorMode, tokens } from "../theme/tokens";
import { repair } from "./repair";

interface Drawing {
  svg: string;
  width: number;
  height: number;
  /** What was left out or drawn otherwise than it was written. */
  warnings: string[];
}

/** How many slices Mermaid has a variable for. */
const PIE_COLORS = 12;

let last: Promise<unknown> = Promise.resolve();

/** Lays out a diagram, without touching the document. It rejects with the line at fault. The page answers between two. */
export function draw(text: string, mode: ColorMode): Promise<Drawing> {
  const drawing = last.then(() => layOut(text, mode).catch((fault) => layOutRepaired(text, mode, fault)));
  last = Promise.allSettled([drawing]).then(() => (document.hidden ? undefined : delay(0)));
  return drawing;
}

/** Only what Mermaid has refused is repaired. If that does not help, the fault is told as it is in the agent's own text. */
async function layOutRepaired(text: string, mode: ColorMode, fault: unknown): Promise<Drawing> {
  const repaired = repair(text);
  if (repaired === text || !(await parse(repaired, { suppressErrors: true }))) throw fault;
  return layOut(repaired, mode);
}

async function layOut(text: string, mode: ColorMode): Promise<Drawing> {
  const token = tokens[mode];
  const series = Array.from({ length: PIE_COLORS }, (_, i) => seriesColor(i, mode));
  try {
    const { svg, width, height, warnings } = await render("diagram", text, {
      config: {
        securityLevel: "strict",
        theme: mode === "dark" ? "dark" : "default",
        secure: ["theme", "themeCSS", "imageLabels"],
        themeVariables: {
          background: token["--background-color-default"],
          mainBkg: token["--easel-accent-muted"],
          primaryBorderColor: token["--easel-accent"],
          primaryTextColor: token["--text-color-default"],
          lineColor: token["--text-color-muted"],
          noteBkgColor: token["--true-color-yellow-muted"],
          noteBorderColor: token["--true-color-yellow"],
          noteTextColor: token["--text-color-default"],
          clusterBkg: token["--background-color-muted"],
          clusterBorder: token["--easel-border-strong"],
          // Otherwise every actor, entity and subgraph has a colour of its own.
          borderColorArray: [],
          bkgColorArray: [],
          strokeWidth: 1.25,
          dropShadow: "none",
          ...Object.fromEntries(series.map((color, i) => [`pie${i + 1}`, color])),
          pieOpacity: 1,
          pieStrokeColor: token["--background-color-default"],
          pieOuterStrokeColor: "transparent",
          pieSectionTextColor: token["--easel-on-accent"],
          pieTitleTextColor: token["--text-color-default"],
          pieLegendTextColor: token["--text-color-default"],
          pieTitleTextSize: "18px",
          pieSectionTextSize: "14px",
          pieLegendTextSize: "14px",
          xyChart: { plotColorPalette: series.join() },
        },
      },
    });
    return { svg, width, height, warnings: warnings.map(({ message }) => message) };
  } catch (error) {
    if (!(error instanceof MermaidError)) throw error;
    if (error.code === "UNSUPPORTED_DIAGRAM") {
      throw new Error(
        'The first line must name a kind of diagram, such as "flowchart LR", "sequenceDiagram" or "erDiagram".',
      );
    }
    throw error;
  }
}
