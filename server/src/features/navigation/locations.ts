import { lineAt, type Location } from "../../base/span";
import type { Unit } from "../../vela/analysis/unit";
import type { Environment } from "../../vela/environment";
import type { Origin } from "./occurrences";
import { isInString } from "./units";

/** Built-in packages and those of a cluster have no file to show. */
export function locationsOf(origins: readonly Origin[]): Location[] {
  return inOrder(origins.map(({ source, span }) => source.locate(span)).filter(({ uri }) => uri !== ""));
}

/** Each place once: a YAML anchor can lend one block to several definitions. */
export function inOrder<T extends Location>(locations: readonly T[]): T[] {
  const unique = new Map(locations.map((each) => [`${each.uri} ${each.span.start}`, each]));
  return [...unique.values()].sort((a, b) => a.uri.localeCompare(b.uri) || a.span.start - b.span.start);
}

/** For a message: `app.yaml:12`. */
export function placeOf({ uri, span }: Location, environment: Environment): string {
  const text = environment.file(uri)?.source.text ?? "";
  return `${decodeURIComponent(uri.replace(/.*\//, ""))}:${lineAt(text, span.start) + 1}`;
}

/**
 * The editor lists the answers of all extensions. The CUE extension follows names within a piece of code,
 * but neither into strings nor to what KubeVela supplies.
 */
export function withoutRepeats(locations: readonly Location[], from: Unit): Location[] {
  const { code, environment } = from;
  if (!environment.options.besideCueExtension || isInString(from)) return [...locations];
  return locations.filter(({ uri, span }) => uri !== code.uri || code.fromFile(span.start) === undefined);
}
