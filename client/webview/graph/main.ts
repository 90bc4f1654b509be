/** A page of graphs, with a notice above and a legend below. It knows nothing of what they stand for. */
import type { GraphLine, GraphPage } from "../../../server/src/protocol";
import type { GraphAction } from "../../src/webview/messages";
import { Bridge } from "../bridge";
import { html, setChildren, svg } from "../dom";
import { GraphView } from "./graph-view";
import { nodeAfter } from "./keyboard";
import { arrow } from "./lines";

interface View {
  left: number;
  top: number;
  focus?: string;
}

const bridge = new Bridge<GraphPage, GraphAction, View>();
const notice = html("p", "notice");
const main = html("main", "");
const legendBar = html("footer", "");
notice.role = "status";
document.body.append(notice, main, legendBar);

let views: GraphView[] = [];
let view = bridge.view ?? { left: 0, top: 0 };

function nodes(): HTMLElement[] {
  return [...main.querySelectorAll<HTMLElement>(".node")];
}

function draw({ graphs, legend, notice: text = "", stale }: GraphPage): void {
  const { left, top, focus } = view;
  const focused = nodes().findIndex((node) => node === document.activeElement);
  if (notice.textContent !== text) notice.textContent = text;
  main.classList.toggle("stale", stale);

  views = graphs.map((_, index) => views[index] ?? new GraphView((id) => bridge.act({ activate: id })));
  setChildren(
    main,
    views.map(({ element }) => element),
  );
  graphs.forEach((graph, index) => views[index]?.update(graph, legend));
  const used = new Set(graphs.flatMap(({ edges }) => edges.map(({ line }) => line)));
  const lines = (Object.keys(legend) as GraphLine[]).filter((line) => used.has(line));
  legendBar.replaceChildren(...lines.map((line) => legendEntry(line, legend[line] ?? "")));

  // Where the focused node is gone, the one in its place takes over.
  if (focused >= 0 && document.hasFocus())
    (nodeWith(focus) ?? nodes()[focused] ?? nodes().at(-1))?.focus({ preventScroll: true });
  main.scrollTo(left, top);
}

function nodeWith(id: string | undefined): HTMLElement | undefined {
  return nodes().find(({ dataset }) => dataset.id === id);
}

function legendEntry(line: GraphLine, meaning: string): HTMLElement {
  const sample = arrow(
    [0, 36].map((x) => ({ x, y: 6 })),
    line,
  );
  return html("span", "", svg("svg", { width: 38, height: 12, "aria-hidden": "true" }, sample), meaning);
}

function remember(change: Partial<View>): void {
  view = { ...view, ...change };
  bridge.remember(view);
}

main.addEventListener("scroll", () => remember({ left: main.scrollLeft, top: main.scrollTop }));
main.addEventListener("focusin", ({ target }) => remember({ focus: (target as HTMLElement).dataset.id }));
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const isResuming = event.key.startsWith("Arrow") && document.activeElement === document.body;
  const next = (isResuming ? nodeWith(view.focus) : undefined) ?? nodeAfter(event.key, nodes());
  if (next === undefined) return;
  event.preventDefault();
  next.focus();
});
bridge.listen(draw);
