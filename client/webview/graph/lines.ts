import type { GraphLine } from "../../../server/src/protocol";
import { svg } from "../dom";
import type { Point } from "./layout";

/** A smooth arrow along the points. */
export function arrow(points: readonly Point[], line: GraphLine, faulty = false): SVGElement {
  const group = svg("g", { class: `edge ${line}${faulty ? " faulty" : ""}` });
  const [first] = points;
  const [before, last] = points.slice(-2);
  if (!first || !before || !last) return group;

  const bends = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2] ?? last;
    return `Q${point.x},${point.y} ${(point.x + next.x) / 2},${(point.y + next.y) / 2}`;
  });
  const degrees = (Math.atan2(last.y - before.y, last.x - before.x) * 180) / Math.PI;
  group.append(
    svg("path", { class: "line", d: `M${first.x},${first.y} ${bends.join(" ")} L${last.x},${last.y}` }),
    svg("path", {
      class: "head",
      d: "M0,0 L-8,-4 L-8,4 Z",
      transform: `translate(${last.x},${last.y}) rotate(${degrees})`,
    }),
  );
  return group;
}
