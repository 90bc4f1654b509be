import type { Span } from "../base/span";
import { cursorAt } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { hoverInApplication } from "./hover/application";
import { hoverInCode } from "./hover/code";
import { hoverInSpec } from "./hover/spec";

export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}

/** Explains the name, property or tag at an offset of the file. */
export function hover(file: VelaFile, offset: number, environment: Environment): Hover | undefined {
  const cursor = cursorAt(file, offset, environment);
  if (cursor) return hoverInCode(cursor);
  return hoverInSpec(file, offset) ?? hoverInApplication(file, offset, environment);
}
