/** The parts of the Application page. An update keeps each button that stays, and with it the focus. */
import type { ApplicationPage, Button, StepNode } from "../../src/webview/application-page";
import { html, setChildren } from "../dom";
import { drawNode } from "../graph/graph-view";

export class ButtonBar {
  private buttons = new Map<string, HTMLButtonElement>();

  readonly element = html("div", "buttons");

  constructor(private readonly onPress: (command: string) => void) {
    this.element.tabIndex = -1;
  }

  update(buttons: readonly Button[]): void {
    const hadFocus = this.element.matches(":focus-within");
    this.buttons = new Map(
      buttons.map(({ command, title, disabled = false }) => {
        const button = this.buttons.get(command) ?? html("button", "action");
        setText(button, title);
        // The `disabled` attribute would cost it the focus.
        button.ariaDisabled = String(disabled);
        button.onclick = () => disabled || this.onPress(command);
        return [command, button];
      }),
    );
    setChildren(this.element, [...this.buttons.values()]);
    // The bar takes over, since on a neighbour a second Enter would do something else.
    if (hadFocus && !this.element.matches(":focus-within")) this.element.focus();
  }
}

export class VerdictView {
  private readonly heading = html("p", "headline");
  private readonly reasons = html("div", "");

  readonly element = html("section", "", this.heading, this.reasons);

  constructor() {
    this.heading.role = "status";
    this.element.ariaLabel = "Health";
  }

  update(verdict: ApplicationPage["verdict"]): void {
    this.element.hidden = verdict === undefined;
    if (verdict === undefined) return;
    const { title, state, mark, reasons, controller, warnings } = verdict;
    this.element.className = `verdict ${state}`;
    if (this.heading.textContent !== mark + title)
      this.heading.replaceChildren(html("span", "mark", mark), title);
    setLines(this.reasons, [
      ...reasons,
      ...(controller ? [controller] : []),
      ...warnings.map((text) => `Warning: ${text}`),
    ]);
  }
}

export class WorkflowView {
  private readonly count = html("span", "detail");
  private readonly progress = html("progress", "");
  private readonly list = html("ol", "steps");
  private items = new Map<string, { item: HTMLElement; button: HTMLButtonElement; list: HTMLElement }>();

  readonly element = html(
    "section",
    "workflow",
    html("h2", "", "Workflow", this.progress, this.count),
    this.list,
  );

  constructor(private readonly onActivate: (id: string) => void) {
    this.progress.ariaLabel = "Steps done";
  }

  update(workflow: ApplicationPage["workflow"]): void {
    this.element.hidden = workflow === undefined;
    const { done = 0, text = "", steps = [] } = workflow ?? {};
    this.progress.max = Math.max(steps.length, 1);
    this.progress.value = done;
    setText(this.count, text);

    const before = this.items;
    this.items = new Map();
    const fill = (list: HTMLElement, nodes: readonly StepNode[]): void => {
      const items = nodes.map((step) => {
        const parts = before.get(step.id) ?? {
          item: html("li", ""),
          button: html("button", ""),
          list: html("ol", "steps"),
        };
        this.items.set(step.id, parts);
        fill(parts.list, step.subSteps);
        drawNode(parts.button, step, this.onActivate);
        setChildren(parts.item, step.subSteps.length > 0 ? [parts.button, parts.list] : [parts.button]);
        return parts.item;
      });
      setChildren(list, items);
    };
    fill(this.list, steps);
  }
}

/** Text that stays is left alone, so that it can be selected and copied while the page changes. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setLines(parent: HTMLElement, lines: readonly string[]): void {
  const paragraphs = lines.map((line, index) => {
    const paragraph = parent.children[index] ?? html("p", "line");
    setText(paragraph, line);
    return paragraph;
  });
  setChildren(parent, paragraphs);
}
