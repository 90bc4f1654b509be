import type { Location } from "../base/span";
import { isDeclaration } from "../cue/names";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { inOrder, withoutRepeats } from "./navigation/locations";
import { locate, occurrenceAt } from "./navigation/occurrences";
import { symbolEverywhere } from "./navigation/symbol";

/** Every place in code that names what is at the offset. */
export function references(
  file: VelaFile,
  offset: number,
  environment: Environment,
  includeDeclarations = true,
): Location[] {
  const start = occurrenceAt(file, offset, environment);
  if (!start) return [];
  const found = symbolEverywhere(start).occurrences.filter(
    (each) => includeDeclarations || !isDeclaration(each),
  );
  return withoutRepeats(inOrder(found.map(locate)), start.unit);
}
