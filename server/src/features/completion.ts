import type { Span } from "../base/span";
import { cursorAt } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { completeInApplication } from "./completion/application";
import { completeInCode } from "./completion/code";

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
export function complete(file: VelaFile, offset: number, environment: Environment): Completion[] {
  const cursor = cursorAt(file, offset, environment);
  if (cursor) return completeInCode(cursor, file.source.text);
  return file.language === "yaml" ? completeInApplication(file, offset, environment) : [];
}
