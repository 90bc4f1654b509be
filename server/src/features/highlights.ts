import type { Location } from "../base/span";
import { isDeclaration } from "../cue/names";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { inOrder } from "./navigation/locations";
import { locate, occurrenceAt } from "./navigation/occurrences";
import { symbolOf } from "./navigation/symbol";

export interface Highlight extends Location {
  readonly access: "read" | "write";
}

/** The places in this file that name what is at the offset. */
export function highlights(file: VelaFile, offset: number, environment: Environment): Highlight[] {
  const start = occurrenceAt(file, offset, environment);
  const found = (start ? symbolOf(start).occurrences : []).map((each): Highlight => ({
    ...locate(each),
    access: isDeclaration(each) ? "write" : "read",
  }));
  return inOrder(found.filter(({ uri }) => uri === file.source.uri));
}
