/** A page of graphs, with a notice above and a legend below. It knows nothing of what they stand for. */
import type { GraphLine, GraphPage } from "../../../server/src/protocol";
import type { GraphAction } from "../../src/webview/messages";
import { Bridge } from "../bridge";
import { html, svg } from "../dom";
import { type Position, Viewport } from "../viewport";
import { GraphList } from "./graph-view";
import { arrow } from "./lines";

const bridge = new Bridge<GraphPage, GraphAction, Position>();
const notice = html("p", "notice");
const main = html("main", "");
const legendBar = html("footer", "");
notice.role = "status";
document.body.append(notice, main, legendBar);

const viewport = new Viewport(main, bridge);
const list = new GraphList(main, (id) => bridge.act({ activate: id }));

function draw({ graphs, legend, notice: text = "", stale }: GraphPage): void {
  if (notice.textContent !== text) notice.textContent = text;
  main.classList.toggle("stale", stale);
  viewport.redraw(() => list.update(graphs, legend));
  const used = new Set(graphs.flatMap(({ edges }) => edges.map(({ line }) => line)));
  const lines = (Object.keys(legend) as GraphLine[]).filter((line) => used.has(line));
  legendBar.replaceChildren(...lines.map((line) => legendEntry(line, legend[line] ?? "")));
}

function legendEntry(line: GraphLine, meaning: string): HTMLElement {
  const sample = arrow(
    [0, 36].map((x) => ({ x, y: 6 })),
    line,
  );
  return html("span", "", svg("svg", { width: 38, height: 12, "aria-hidden": "true" }, sample), meaning);
}

bridge.listen(draw);
