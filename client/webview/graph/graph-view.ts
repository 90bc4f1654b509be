/** Draws one graph: buttons for nodes, over an SVG of edges. An update keeps the button of each id. */
import type { Graph, GraphEdge, GraphNode, GraphPage, GraphState } from "../../../server/src/protocol";
import { html, setChildren, svg } from "../dom";
import { type Box, layOut, type Size } from "./layout";
import { arrow } from "./lines";

/** A state never shows by colour alone. */
const marks: Readonly<Record<GraphState, string>> = {
  ok: "✓",
  busy: "↻",
  waiting: "…",
  warning: "!",
  error: "✕",
};

/** Graphs one below another, as the children of `element`. One that is too wide shrinks, down to `leastScale`. */
export class GraphList {
  private views: GraphView[] = [];

  constructor(
    private readonly element: HTMLElement,
    private readonly onActivate: (id: string) => void,
    private readonly leastScale = 1,
  ) {
    window.addEventListener("resize", () => this.views.forEach((view) => view.fit()));
  }

  update(graphs: readonly Graph[], legend: GraphPage["legend"]): void {
    this.views = graphs.map(
      (_, index) => this.views[index] ?? new GraphView(this.onActivate, this.leastScale),
    );
    setChildren(
      this.element,
      this.views.map(({ element }) => element),
    );
    graphs.forEach((graph, index) => this.views[index]?.update(graph, legend));
  }
}

class GraphView {
  private readonly heading = html("h2", "");
  private readonly detail = html("p", "detail");
  private readonly canvas = html("div", "canvas");
  private buttons = new Map<string, HTMLButtonElement>();
  private drawn = "";
  private width = 0;

  readonly element = html("section", "", this.heading, this.detail, this.canvas);

  constructor(
    private readonly onActivate: (id: string) => void,
    private readonly leastScale: number,
  ) {}

  /** The element must be in the document, because its text is measured. */
  update(graph: Graph, legend: GraphPage["legend"]): void {
    if (JSON.stringify(graph) === this.drawn) return;
    this.drawn = JSON.stringify(graph);
    this.heading.textContent = graph.title;
    this.element.className = graph.state ? `framed ${graph.state}` : "";
    this.element.ariaLabel = graph.title;
    this.detail.textContent = graph.detail ?? "";

    const groups = new Set(graph.nodes.map(({ group }) => group));
    this.buttons = new Map(
      graph.nodes.map((node) => [
        node.id,
        this.buttonFor(node, groups.has(node.id), spoken(node, graph, legend)),
      ]),
    );
    const labels = new Map(
      graph.edges.flatMap((edge) => (edge.label ? [[edge, labelFor(edge)] as const] : [])),
    );
    const backdrop = svg("svg", { "aria-hidden": "true" });
    setChildren(this.canvas, [...this.buttons.values(), ...labels.values(), backdrop]);

    this.canvas.style.zoom = "1";
    const layout = layOut(graph, { nodes: sizesOf(this.buttons), labels: sizesOf(labels) });
    Object.assign(this.canvas.style, { width: `${layout.width}px`, height: `${layout.height}px` });
    for (const [id, button] of this.buttons) place(button, layout.nodes.get(id));
    for (const [edge, label] of labels) place(label, layout.edges.get(edge)?.label);
    backdrop.append(
      ...[...layout.frames.values()].map((box) => svg("rect", { class: "frame", rx: 6, ...box })),
      ...[...layout.edges].map(([{ line, faulty }, { points }]) => arrow(points, line, faulty)),
    );
    this.width = layout.width;
    this.fit();
  }

  fit(): void {
    // A frame grows with its canvas, so the room is measured with the canvas at its smallest.
    this.canvas.style.zoom = String(this.leastScale);
    const scale = this.heading.clientWidth / Math.max(this.width, 1);
    this.canvas.style.zoom = String(Math.min(Math.max(scale, this.leastScale), 1));
  }

  private buttonFor(node: GraphNode, isGroup: boolean, description: string): HTMLButtonElement {
    const button = drawNode(this.buttons.get(node.id) ?? html("button", ""), node, this.onActivate);
    button.classList.toggle("group", isGroup);
    button.ariaLabel = description;
    return button;
  }
}

export function drawNode(
  button: HTMLButtonElement,
  node: GraphNode,
  onActivate: (id: string) => void,
): HTMLButtonElement {
  const { id, title, detail = [], state, mark, inert = false } = node;
  button.className = state ? `node ${state}` : "node";
  button.dataset.id = id;
  button.ariaLabel = [title, ...detail].join("; ");
  button.ariaDisabled = String(inert);
  button.title = [title, ...detail].join("\n");
  button.onclick = () => inert || onActivate(id);
  button.replaceChildren(
    html("span", "title", ...(state ? [html("span", "mark", mark ?? marks[state])] : []), title),
    ...detail.map((line) => html("span", "detail", line)),
  );
  return button;
}

/** What a screen reader says: the node, and the edges that arrive at it. */
function spoken(
  { id, title, state, mark, detail = [], group }: GraphNode,
  graph: Graph,
  legend: GraphPage["legend"],
): string {
  const titleOf = (wanted: string): string => graph.nodes.find((node) => node.id === wanted)?.title ?? "";
  const arrivals = graph.edges
    .filter(({ to }) => to === id)
    .map(({ from, line, label }) =>
      [`from ${titleOf(from)}`, legend[line], label].filter(Boolean).join(", "),
    );
  // A node with a mark of its own names its state in its details.
  return [title, !mark && state, ...detail, group && `in ${titleOf(group)}`, ...arrivals]
    .filter(Boolean)
    .join("; ");
}

function labelFor({ label = "", faulty }: GraphEdge): HTMLElement {
  const element = html("span", faulty ? "label faulty" : "label", label);
  element.title = label;
  element.ariaHidden = "true";
  return element;
}

function sizesOf<Key>(elements: ReadonlyMap<Key, HTMLElement>): Map<Key, Size> {
  return new Map(
    [...elements].map(([key, each]) => [key, { width: each.offsetWidth, height: each.offsetHeight }]),
  );
}

function place(element: HTMLElement, box: Box | undefined): void {
  element.hidden = box === undefined;
  if (box) Object.assign(element.style, { left: `${Math.round(box.x)}px`, top: `${Math.round(box.y)}px` });
}
