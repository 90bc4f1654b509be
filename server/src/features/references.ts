import type { Location } from "../base/span";
import { isDeclaration } from "../cue/names";
import { suitesOf } from "../vela/cases/lookup";
import type { Environment } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { entryNameAt, indirectUses } from "./navigation/entry-names";
import { inOrder, withoutRepeats } from "./navigation/locations";
import { locate, occurrenceAt } from "./navigation/occurrences";
import { symbolEverywhere } from "./navigation/symbol";
import { declarationsAt, definitionsAt, mentionsOf, typesNaming } from "./navigation/users";

/** Every place in code, an Application or a case file that names what is at the offset. */
export function references(
  file: VelaFile,
  offset: number,
  environment: Environment,
  includeDeclarations = true,
): Location[] {
  const definitions = definitionsAt(file, offset, environment);
  if (definitions.length > 0) {
    const declarations = includeDeclarations ? definitions.map(({ location }) => location) : [];
    const suites = definitions.flatMap((each) => suitesOf(each, environment)).map(({ location }) => location);
    return inOrder([...declarations, ...typesNaming(definitions, environment), ...suites]);
  }

  const entry = entryNameAt(file, offset, environment);
  if (entry) {
    const spots = [
      ...(includeDeclarations ? [entry.declaration] : []),
      ...entry.uses,
      ...indirectUses(entry),
    ];
    return inOrder(spots.map(({ location }) => location));
  }

  const inCode = occurrenceAt(file, offset, environment);
  const symbols = (inCode ? [inCode] : declarationsAt(file, offset, environment)).map((each) =>
    symbolEverywhere(each),
  );
  const found = inOrder(
    symbols.flatMap((symbol) => [
      ...symbol.occurrences.filter((each) => includeDeclarations || !isDeclaration(each)).map(locate),
      ...mentionsOf(symbol, environment.files(), environment).map(({ location }) => location),
    ]),
  );
  return inCode ? withoutRepeats(found, inCode.unit) : found;
}
