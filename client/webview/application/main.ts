/** The page of one Application: its verdict, workflow and graphs, and below them the selected node's details. */
import type { ApplicationAction, ApplicationPage, Details } from "../../src/webview/application-page";
import { Bridge } from "../bridge";
import { html } from "../dom";
import { GraphList } from "../graph/graph-view";
import { type Position, Viewport } from "../viewport";
import { ButtonBar, setLines, setText, VerdictView, WorkflowView } from "./parts";

const legend = { dashed: "made by a trait" };
/** Smaller text is hard to read, so from there on a graph scrolls. */
const leastScale = 0.75;
const bridge = new Bridge<ApplicationPage, ApplicationAction, Position>();
let details: readonly Details[] = [];
let selected: string | undefined;

const notice = html("p", "notice");
const [name, place] = [html("h1", ""), html("span", "detail")];
const buttons = new ButtonBar((command) => bridge.act({ command }));
const verdict = new VerdictView();
const workflow = new WorkflowView(select);
const graphArea = html("div", "graphs");
const graphs = new GraphList(graphArea, select, leastScale);
const main = html("main", "", verdict.element, workflow.element, graphArea);
const viewport = new Viewport(main, bridge);

const [title, lines, close] = [html("h2", ""), html("div", ""), html("button", "action close", "Close")];
const nodeButtons = new ButtonBar((command) => bridge.act({ command, node: selected }));
const aside = html("aside", "", html("header", "", title, nodeButtons.element, close), lines);

notice.role = "status";
aside.ariaLabel = "Details";
aside.hidden = true;
document.body.append(notice, html("header", "", name, place, buttons.element), main, aside);

function draw(page: ApplicationPage): void {
  details = page.details;
  setText(notice, page.notice ?? "");
  setText(name, page.name);
  setText(place, page.place);
  buttons.update(page.buttons);
  main.classList.toggle("stale", page.stale);
  viewport.redraw(() => {
    verdict.update(page.verdict);
    workflow.update(page.workflow);
    graphs.update(page.graphs, legend);
  });
  drawDetails();
}

function drawDetails(): void {
  const shown = details.find(({ id }) => id === selected);
  aside.hidden = shown === undefined;
  setText(title, shown?.title ?? "");
  setLines(lines, shown?.lines ?? []);
  nodeButtons.update(shown?.buttons ?? []);
  for (const node of viewport.nodes) node.ariaExpanded = String(node.dataset.id === selected);
}

function select(id: string): void {
  selected = id;
  drawDetails();
  viewport.nodeWith(id)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  aside.querySelector("button")?.focus();
}

function deselect(): void {
  viewport.nodeWith(selected)?.focus();
  selected = undefined;
  drawDetails();
}

close.onclick = deselect;
document.addEventListener("keydown", ({ key }) => key === "Escape" && deselect());
bridge.listen(draw);
