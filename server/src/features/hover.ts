import type { Span } from "../base/span";
import { cursorAt } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { hoverInApplication } from "./hover/application";
import { hoverInCode } from "./hover/code";

export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}

/** Explains the name, property or tag at an offset of the file. */
export function hover(file: VelaFile, offset: number, environment: Environment): Hover | undefined {
  const cursor = cursorAt(file, offset, environment);
  return cursor ? hoverInCode(cursor) : hoverInApplication(file, offset, environment);
}
