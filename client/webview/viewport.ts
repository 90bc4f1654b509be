import { nodeAfter } from "./graph/keyboard";

export interface Position {
  left: number;
  top: number;
  focus?: string;
}

/** The part of a page that scrolls. It keeps its position and focus, and the arrow keys move among its nodes. */
export class Viewport {
  private position: Position;

  constructor(
    private readonly element: HTMLElement,
    private readonly memory: { readonly view?: Position; remember(view: Position): void },
  ) {
    this.position = memory.view ?? { left: 0, top: 0 };
    element.addEventListener("scroll", () =>
      this.remember({ left: element.scrollLeft, top: element.scrollTop }),
    );
    element.addEventListener("focusin", ({ target }) =>
      this.remember({ focus: (target as HTMLElement).dataset.id }),
    );
    document.addEventListener("keydown", (event) => this.move(event));
  }

  get nodes(): HTMLElement[] {
    return [...this.element.querySelectorAll<HTMLElement>(".node")];
  }

  nodeWith(id: string | undefined): HTMLElement | undefined {
    return this.nodes.find(({ dataset }) => dataset.id === id);
  }

  redraw(draw: () => void): void {
    const { left, top, focus } = this.position;
    const focused = this.nodes.findIndex((node) => node === document.activeElement);
    draw();
    // Where the focused node is gone, the one in its place takes over.
    if (focused >= 0 && document.hasFocus())
      (this.nodeWith(focus) ?? this.nodes[focused] ?? this.nodes.at(-1))?.focus({ preventScroll: true });
    this.element.scrollTo(left, top);
  }

  private move(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const isResuming = event.key.startsWith("Arrow") && !this.element.contains(document.activeElement);
    const next =
      (isResuming ? this.nodeWith(this.position.focus) : undefined) ?? nodeAfter(event.key, this.nodes);
    if (next === undefined) return;
    event.preventDefault();
    next.focus();
  }

  private remember(change: Partial<Position>): void {
    this.position = { ...this.position, ...change };
    this.memory.remember(this.position);
  }
}
