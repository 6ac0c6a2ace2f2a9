// A pin on a chart holds on to a mark, and so stays with its data when the axes, the filters or the width change.

import type { EChartsType } from "echarts/core";
import { formatValue } from "../data/format";
import { type Area, areaIn, type Ground, type Point, pointIn } from "../pins/ground";
import { groundOfParts, type Part } from "../pins/parts";
import { type Layout, liesFlat } from "./layout";
import { basesOf, isStacked, placeName } from "./marks";

/** In pixels: the size of a mark that is a point, and how far from a mark a pin still goes to it. */
const [POINT, REACH] = [10, 32];

interface Slice {
  cx: number;
  cy: number;
  r0: number;
  r: number;
  startAngle: number;
  endAngle: number;
}

interface Drawn {
  shape?: Area | Slice;
  contain(x: number, y: number): boolean;
}

/** ECharts' typed interface does not say where it has put a bar in its group, or a slice. */
interface Model {
  getModel(): {
    getSeriesByIndex(i: number): { getData(): { getItemGraphicEl(i: number): Drawn | undefined } };
  };
}

const around = (x: number, y: number): Area => ({
  x: x - POINT / 2,
  y: y - POINT / 2,
  width: POINT,
  height: POINT,
});

function areaOfShape(shape: Area | Slice): Area {
  if ("cx" in shape) {
    const [angle, radius] = [(shape.startAngle + shape.endAngle) / 2, (shape.r0 + shape.r) / 2];
    return around(shape.cx + radius * Math.cos(angle), shape.cy + radius * Math.sin(angle));
  }
  const { x, y, width, height } = shape;
  return {
    x: Math.min(x, x + width),
    y: Math.min(y, y + height),
    width: Math.abs(width) || 1,
    height: Math.abs(height) || 1,
  };
}

const distance = ({ x, y, width, height }: Area, point: Point) =>
  Math.hypot(Math.max(x - point.x, 0, point.x - x - width), Math.max(y - point.y, 0, point.y - y - height));

/** `partial` says that filters or the legend may be leaving marks out. */
export function groundOfChart(chart: EChartsType, layout: Layout, partial: boolean): Ground {
  const { node, plot, traces } = layout;
  const size = () => ({ x: 0, y: 0, width: chart.getWidth(), height: chart.getHeight() });
  const hasShapes = !["line", "area", "scatter"].includes(node.kind);
  const bases = isStacked(node) ? basesOf(traces) : undefined;
  const flat = liesFlat(layout);

  const parts = traces.flatMap(({ name, marks }, seriesIndex) =>
    marks.flatMap((mark, i) => {
      const { x, y } = mark;
      if (y === null) return [];
      const drawn = () =>
        hasShapes
          ? (chart as unknown as Model)
              .getModel()
              .getSeriesByIndex(seriesIndex)
              ?.getData()
              .getItemGraphicEl(i)
          : undefined;
      let known: Area | undefined;
      function pixels(): Area {
        const shape = drawn()?.shape;
        if (shape) return areaOfShape(shape);
        const top = (bases?.[seriesIndex]?.[i] ?? 0) + (y as number);
        const [across = Number.NaN, down = Number.NaN] =
          (chart.convertToPixel({ seriesIndex }, flat ? [top, x] : [x, top]) as number[]) ?? [];
        return around(across, down);
      }
      const measured = () => (known ??= pixels());
      return {
        // Points of a scatter plot may share an x.
        id: JSON.stringify([name, mark.label, mark.before, node.kind === "scatter" && y]),
        name: () => `${placeName(mark)}, ${name}: ${formatValue(y, plot.unit)}`,
        area: () => areaIn(size(), measured()),
        away: (point: Point) => (drawn()?.contain(point.x, point.y) ? -1 : distance(measured(), point)),
      };
    }),
  );

  function at(share: Point): Part | undefined {
    const point = pointIn(size(), share);
    let [nearest, least]: [Part | undefined, number] = [undefined, REACH];
    for (const part of parts) {
      const away = part.away(point);
      if (away < least) [nearest, least] = [part, away];
    }
    return nearest;
  }
  return groundOfParts({ parts, at, partial, element: chart.getDom() });
}
