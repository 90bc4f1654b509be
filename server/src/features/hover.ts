import type { Span } from "../base/span";
import type { Catalog, VelaFile } from "../vela/model";
import { hoverInApplication } from "./hover/application";
import { hoverInCode } from "./hover/code";
import { codeCursorAt } from "./parameters/definition-code";

export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}

/** Explains the parameter, property or type at an offset of the file. */
export function hover(file: VelaFile, offset: number, catalog: Catalog): Hover | undefined {
  const cursor = codeCursorAt(file, offset);
  return cursor ? hoverInCode(cursor) : hoverInApplication(file, offset, catalog);
}
