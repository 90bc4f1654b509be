/** Lets settings and comments change a diagnostic's severity, or turn it off. */
import type { Problem } from "../base/problem";
import { touches } from "../base/span";
import type { Environment, Severities } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { directivesOf } from "./directives";
import type { Level } from "./levels";

/** A comment on the line wins over one for the file, and that over the setting. */
export function levelsIn(
  file: VelaFile,
  environment: Environment,
  severities: Severities = environment.severitiesFor(file.source.uri),
): (problem: Problem) => Level {
  const { directives } = directivesOf(file, environment);
  return ({ location, mendAt = location, code, severity }) => {
    const places = [location, mendAt].filter(({ uri }) => uri === file.source.uri);
    const meant = directives.filter(
      (each) => each.code === code && places.some(({ span }) => touches(each.reach, span.start)),
    );
    return meant.toSorted((a, b) => b.reach.end - a.reach.end).at(-1)?.level ?? severities[code] ?? severity;
  };
}
