import type { Span } from "../base/span";
import type { Catalog, VelaFile } from "../vela/model";
import { completeInApplication } from "./completion/application";
import { completeInCode } from "./completion/code";
import { codeCursorAt } from "./parameters/definition-code";

export interface Completion {
  readonly label: string;
  readonly kind: "field" | "value" | "definition";
  /** Plain text. */
  readonly detail?: string;
  /** Markdown. */
  readonly documentation?: string;
  /** What `text` replaces in the file. */
  readonly span: Span;
  readonly text: string;
  /** What the typed part of the span is matched against, where that is not the label. */
  readonly filterText?: string;
}

/** All that may be written at an offset, best first. The editor filters by what has been typed. */
export function complete(file: VelaFile, offset: number, catalog: Catalog): Completion[] {
  const cursor = codeCursorAt(file, offset);
  if (cursor) return completeInCode(cursor, file.source.text);
  return file.language === "yaml" ? completeInApplication(file, offset, catalog) : [];
}
