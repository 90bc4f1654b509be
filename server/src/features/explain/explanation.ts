/** What hover and completion both say about a name. */
export interface Explanation {
  readonly kind: "field" | "variable" | "definition" | "function" | "constant" | "package" | "type";
  /** One line of plain text. */
  readonly detail: string;
  /** Markdown. */
  readonly document: () => string;
}
