import assert from "node:assert/strict";
import fc from "fast-check";
import { type Box, layOut } from "../../../client/webview/graph/layout";
import type { Graph } from "../../../server/src/protocol";

const index = fc.nat(11);
const graphs = fc
  .record({
    groups: fc.array(fc.option(fc.nat(2), { freq: 2 }), { maxLength: 12 }),
    pairs: fc.array(fc.tuple(index, index), { maxLength: 14 }),
    direction: fc.constantFrom("down" as const, "right" as const),
  })
  .map(({ groups, pairs, direction }): Graph => ({
    title: "",
    direction,
    nodes: groups.map((group, id) => ({
      id: `${id}`,
      title: "",
      group: group !== null && group < id ? `${group}` : undefined,
    })),
    edges: pairs.map(([from, to]) => ({ from: `${from}`, to: `${to}`, line: "dashed" })),
  }));

function layoutOf(graph: Graph) {
  const nodes = new Map(graph.nodes.map(({ id }) => [id, { width: 100, height: 40 }]));
  return layOut(graph, { nodes, labels: new Map() });
}

function overlap(a: Box, b: Box) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function holds(frame: Box, box: Box) {
  return (
    frame.x <= box.x &&
    frame.y <= box.y &&
    box.x + box.width <= frame.x + frame.width &&
    box.y + box.height <= frame.y + frame.height
  );
}

suite("graph layout", () => {
  test("any tangle gets a place for each node, apart from the others and inside its group", () => {
    const check = (graph: Graph) => {
      const { nodes, frames, edges } = layoutOf(graph);
      const boxes = [...nodes.values()];
      const points = [...edges.values()].flatMap((edge) => edge.points);
      assert.ok([...boxes, ...points].every(({ x, y }) => Number.isFinite(x + y)));
      assert.ok(boxes.every((a) => boxes.every((b) => a === b || !overlap(a, b))));
      for (const { id, group } of graph.nodes)
        if (group && frames.has(group)) assert.ok(holds(frames.get(group)!, nodes.get(id)!));
    };
    fc.assert(fc.property(graphs, check), { seed: 1, numRuns: 150 });
  });

  test("what follows a group lies below all its members", () => {
    const nodes = [{ id: "g" }, { id: "a", group: "g" }, { id: "b", group: "g" }, { id: "constructor" }];
    const layout = layoutOf({
      title: "",
      nodes: nodes.map((node) => ({ ...node, title: "" })),
      edges: [
        { from: "a", to: "b", line: "solid" },
        { from: "g", to: "constructor", line: "solid" },
      ],
    });
    const frame = layout.frames.get("g")!;
    assert.ok(holds(frame, layout.nodes.get("b")!));
    assert.ok(layout.nodes.get("constructor")!.y > frame.y + frame.height);
  });
});
