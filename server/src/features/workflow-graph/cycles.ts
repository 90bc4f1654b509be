import type { GraphEdge, GraphNode } from "../../protocol";

/**
 * Gives a test of whether an edge's target must start before its source can end, so that it waits for ever.
 * A group starts before its members and ends after them.
 */
export function closesCycle(
  nodes: readonly GraphNode[],
  edges: readonly GraphEdge[],
): (edge: GraphEdge) => boolean {
  const start = (id: string): string => `start ${id}`;
  const end = (id: string): string => `end ${id}`;
  const later = new Map<string, string[]>();
  const precedes = (first: string, second: string): unknown =>
    later.get(first)?.push(second) ?? later.set(first, [second]);
  for (const { id, group } of nodes) {
    precedes(start(id), end(id));
    if (group === undefined) continue;
    precedes(start(group), start(id));
    precedes(end(id), end(group));
  }
  for (const { from, to } of edges) precedes(end(from), start(to));

  return ({ from, to }) => {
    const reached = new Set([start(to)]);
    for (const moment of reached) for (const next of later.get(moment) ?? []) reached.add(next);
    return reached.has(end(from));
  };
}
