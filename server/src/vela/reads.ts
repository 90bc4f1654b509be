/**
 * Which parts of `context` and `parameter` some code may read. It goes by the words, so it sees too much rather
 * than too little. Each rendering asks, and would otherwise have to parse the stored template.
 */
import { LRUCache } from "lru-cache";
import { along, type JsonObject } from "../base/json";

type Input = "context" | "parameter";

const selector = String.raw`\.([\p{L}\p{N}_$#]+)|\["([^"\\]*)"\]`;
const selectors = new RegExp(selector, "gu");
const chains: Readonly<Record<Input, RegExp>> = {
  context: chainOf("context"),
  parameter: chainOf("parameter"),
};

function chainOf(input: Input): RegExp {
  // A line of comment is matched only to be passed over. With an interpolation, it may be part of a string.
  return new RegExp(String.raw`^[ \t]*//(?!.*\\#*\().*|\b${input}\b(?<path>(?:${selector})*)`, "gmu");
}

/** Where a path ends, for whatever reason, all below it may be read. So an empty one stands for the whole input. */
function pathsRead(text: string, input: Input): string[][] {
  return [...text.matchAll(chains[input])].flatMap(({ groups }) =>
    groups?.path === undefined
      ? []
      : [[...groups.path.matchAll(selectors)].map(([, plain, quoted]) => plain ?? quoted ?? "")],
  );
}

/** The part of an input's value that the code can read, or more. */
export function readableBy(text: string, input: Input, value: JsonObject): JsonObject {
  return along(pathsRead(text, input), value);
}

/** One rendering asks many times about each template. */
const contextPaths = new LRUCache<string, string[][]>({
  max: 32,
  memoMethod: (text) => pathsRead(text, "context"),
});

/** False only if the code can see nothing at or below that path. */
export function mayReadContext(text: string, ...wanted: readonly string[]): boolean {
  return contextPaths
    .memo(text)
    .some((path) => path.every((step, index) => step === (wanted[index] ?? step)));
}

/** Those that it names, for telling the user. */
export function contextFieldsNamed(text: string): Set<string> {
  return new Set(contextPaths.memo(text).flatMap((path) => path.slice(0, 1)));
}
