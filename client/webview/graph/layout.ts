/** Where the parts of a graph go. It knows sizes and no elements. */
import {
  type Edge,
  type EdgeLabel,
  Graph as Dagre,
  type GraphLabel,
  layout,
  type NodeLabel,
  type OrderConstraint,
} from "@dagrejs/dagre";
import type { Graph, GraphEdge } from "../../../server/src/protocol";

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** From its top left corner. */
export type Box = Point & Size;

export interface Route {
  readonly points: readonly Point[];
  readonly label?: Box;
}

export interface Layout extends Size {
  /** For a group, its heading. */
  readonly nodes: ReadonlyMap<string, Box>;
  readonly frames: ReadonlyMap<string, Box>;
  readonly edges: ReadonlyMap<GraphEdge, Route>;
}

export interface Sizes {
  readonly nodes: ReadonlyMap<string, Size>;
  readonly labels: ReadonlyMap<GraphEdge, Size>;
}

const spacing = { nodesep: 24, edgesep: 16, ranksep: 28, marginx: 8, marginy: 8 };

export function layOut(graph: Graph, sizes: Sizes): Layout {
  try {
    return new Arrangement(graph, sizes).solve();
  } catch {
    // Should dagre give up on a tangle of groups and cycles, the graph is still worth seeing without frames.
    const nodes = graph.nodes.map((node) => ({ ...node, group: undefined }));
    return new Arrangement({ ...graph, nodes }, sizes).solve();
  }
}

/**
 * dagre has no edges to a group. So a group gets two members more: its heading comes first and takes the edges
 * that arrive, and a point comes last and sends those that leave.
 */
class Arrangement {
  private readonly dagre = new Dagre<GraphLabel, NodeLabel, EdgeLabel>({ compound: true, multigraph: true });
  /** dagre keeps ids as the keys of plain objects, so it gets numbers and never a user's names. */
  private readonly numbers = new Map<string, number>();
  private readonly members = new Map<string, string[]>();
  private readonly edges: readonly GraphEdge[];
  private readonly isDown: boolean;
  private readonly keepsOrder: boolean;

  constructor(
    { nodes, edges, direction, keepsOrder = false }: Graph,
    private readonly sizes: Sizes,
  ) {
    for (const [index, { id, group }] of nodes.entries()) {
      if (group !== undefined && this.numbers.has(group))
        this.members.set(group, [...(this.members.get(group) ?? []), id]);
      this.numbers.set(id, index);
    }
    this.edges = edges.filter(({ from, to }) => this.numbers.has(from) && this.numbers.has(to));
    this.isDown = direction !== "right";
    this.keepsOrder = keepsOrder;
  }

  solve(): Layout {
    const { dagre, sizes } = this;
    const ids = [...this.numbers.keys()];
    dagre.setGraph({ rankdir: this.isDown ? "TB" : "LR", ...spacing });
    for (const id of ids) dagre.setNode(this.entry(id), { width: 1, height: 1, ...sizes.nodes.get(id) });
    const constraints = [...this.members].flatMap(([group, members]) => this.addGroup(group, members));
    for (const [index, edge] of this.edges.entries()) {
      // A heavy edge stays straight.
      const weight = edge.line === "solid" ? 4 : 1;
      dagre.setEdge(this.keyOf(edge, index), { labelpos: "c", weight, ...sizes.labels.get(edge) });
    }
    layout(dagre, { constraints, disableOptimalOrderHeuristic: this.keepsOrder });

    const { width = 0, height = 0 } = ids.length > 0 ? dagre.graph() : {};
    return {
      width,
      height,
      nodes: new Map(ids.map((id) => [id, this.boxFor(id)])),
      frames: new Map([...this.members.keys()].map((id) => [id, this.frameFor(id)])),
      edges: new Map(this.edges.map((edge, index) => [edge, this.routeOf(edge, index)])),
    };
  }

  /** Gives what keeps its first row in the written order. */
  private addGroup(group: string, members: readonly string[]): OrderConstraint[] {
    const { dagre } = this;
    const [entry, exit, frame] = [this.entry(group), this.exit(group), this.frame(group)];
    dagre.setNode(frame, { width: 0, height: 0 });
    dagre.setNode(exit, { width: 1, height: 1 });
    const parts = members.map((id) => (this.members.has(id) ? this.frame(id) : this.entry(id)));
    for (const part of [entry, exit, ...parts]) dagre.setParent(part, frame);

    const inner = this.edges.filter(
      ({ from, to }) => from !== to && members.includes(from) && members.includes(to),
    );
    const firsts = members.filter((id, index) => index === 0 || !inner.some(({ to }) => to === id));
    const lasts = members.filter((id) => id === members.at(-1) || !inner.some(({ from }) => from === id));
    for (const id of firsts) dagre.setEdge(entry, this.entry(id), {});
    for (const id of lasts) dagre.setEdge(this.exit(id), exit, {});
    const row = firsts.filter((id) => !this.members.has(id)).map((id) => this.entry(id));
    return row.slice(1).map((right, index) => ({ left: row[index] ?? right, right }));
  }

  private boxFor(id: string): Box {
    const box = boxOf(this.dagre.node(this.entry(id)));
    if (!this.isDown || !this.members.has(id) || this.edges.some(({ to }) => to === id)) return box;
    const frame = this.frameFor(id);
    return { ...box, x: frame.x + (frame.width - box.width) / 2 };
  }

  /** It is cut to its contents, so that edges end on it. */
  private frameFor(group: string): Box {
    const within = (id: string): string[] => [
      this.entry(id),
      this.exit(id),
      ...(this.members.get(id) ?? []).flatMap(within),
    ];
    const parts = within(group).map((key) => boxOf(this.dagre.node(key)));
    const [along, length] = this.isDown ? (["y", "height"] as const) : (["x", "width"] as const);
    const start = Math.min(...parts.map((box) => box[along]));
    const end = Math.max(...parts.map((box) => box[along] + box[length]));
    return { ...boxOf(this.dagre.node(this.frame(group))), [along]: start, [length]: end - start };
  }

  private routeOf(edge: GraphEdge, index: number): Route {
    const key = this.keyOf(edge, index);
    const size = this.sizes.labels.get(edge);
    if (key.v === key.w) return loopAt(this.boxFor(edge.from), size);
    const placed = this.dagre.edge(key);
    // With one bend, it joins neighbouring ranks.
    if (!this.isDown && size === undefined && placed.points?.length === 3)
      return sideToSide(
        boxOf(this.dagre.node(key.v)),
        boxOf(this.dagre.node(key.w)),
        placed.points[1]?.x ?? 0,
      );
    return { points: placed.points ?? [], label: size && boxOf(placed) };
  }

  private keyOf({ from, to }: GraphEdge, index: number): Edge {
    return { v: this.exit(from), w: this.entry(to), name: `edge${index}` };
  }

  private entry(id: string): string {
    return `node${this.numbers.get(id)}`;
  }

  private exit(id: string): string {
    return this.members.has(id) ? `exit${this.numbers.get(id)}` : this.entry(id);
  }

  private frame(id: string): string {
    return `frame${this.numbers.get(id)}`;
  }
}

/** dagre aims an edge at the middle of a wide node, which takes it behind that node's neighbours. */
function sideToSide(from: Box, to: Box, bend: number): Route {
  const [start, end] = [from.y + from.height / 2, to.y + to.height / 2];
  return {
    points: [
      { x: from.x + from.width, y: start },
      { x: bend, y: start },
      { x: bend, y: end },
      { x: to.x, y: end },
    ],
  };
}

/** dagre leaves room for an edge from a node to itself, but its points do not meet the node. */
function loopAt({ x, y, width, height }: Box, label: Size | undefined): Route {
  const [side, middle] = [x + width, y + height / 2];
  const at = (right: number, down: number): Point => ({ x: side + right, y: middle + down });
  return {
    points: [at(0, -10), at(20, -10), at(20, 10), at(0, 10)],
    label: label && { ...at(22, -label.height / 2), ...label },
  };
}

function boxOf({ x = 0, y = 0, width = 0, height = 0 }: Partial<Box>): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}
