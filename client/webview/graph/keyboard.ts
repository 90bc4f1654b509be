import type { Point } from "./layout";

const directions: Readonly<Record<string, Point>> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

/** The node that a key leads to: the nearest in an arrow's direction, or the first or last. */
export function nodeAfter(key: string, nodes: readonly HTMLElement[]): HTMLElement | undefined {
  if (key === "Home" || key === "End") return nodes.at(key === "Home" ? 0 : -1);
  const direction = directions[key];
  const current = nodes.find((node) => node === document.activeElement);
  if (direction === undefined || current === undefined) return direction && nodes[0];

  const from = centreOf(current);
  const ahead = nodes.flatMap((node) => {
    const to = centreOf(node);
    const [x, y] = [to.x - from.x, to.y - from.y];
    const along = x * direction.x + y * direction.y;
    const across = Math.abs(x * direction.y + y * direction.x);
    // Down goes to the next row however far aside it lies, and sideways stays in the row if it can.
    return along > 4 ? [{ node, distance: along + across * (direction.x === 0 ? 0.25 : 4) }] : [];
  });
  return ahead.sort((a, b) => a.distance - b.distance)[0]?.node;
}

function centreOf(element: HTMLElement): Point {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
