/** CUE's errors in plain words: what was expected, and what was found. */
import { formatPath, type JsonPath } from "../../base/json";
import { clipped } from "../../base/text";
import type { CueError } from "./engine";

/** Two things that do not unify. For a bound, the value comes first. */
interface Clash {
  readonly sides: readonly [string, string];
  readonly isBound: boolean;
}

const typeNames = /^(string|bytes|int|float|number|bool|null|list|struct)$/;

export function describeFault({ path, errors }: { path: JsonPath; errors: readonly CueError[] }): string {
  const messages = [...new Set(errors.map(({ message }) => plain(message)))];
  const text =
    expectedAndFound(errors) ??
    (messages.length > 1 ? `no alternative fits (${messages.slice(0, 4).join("; ")})` : messages.join(""));
  return path.length > 0 ? `${formatPath(path)}: ${text}` : text;
}

/** The name that an error of CUE says is no field. */
export function absentKeyIn(message: string): { key: string; optional: boolean } | undefined {
  const [, kind, key] = /(undefined|optional) field: "?(.*?)"?$/s.exec(message) ?? [];
  return key === undefined
    ? undefined
    : { key: key.replace(/\\(["\\])/g, "$1"), optional: kind === "optional" };
}

/** The parts of an error about a bound or a validator. Each of them may hold parentheses of its own. */
export function breachIn(message: string): { value: string; bound: string; reason?: string } | undefined {
  const lead = "invalid value ";
  if (!message.startsWith(lead)) return undefined;
  const tokens = [...message.matchAll(/"(?:[^"\\]|\\.)*"| \((?:out of bound|does not satisfy) |[()]/gs)];
  const opening = tokens.find(([text]) => text.startsWith(" ("));
  if (opening === undefined) return undefined;
  let depth = 1;
  for (const { 0: text, index } of tokens.slice(tokens.indexOf(opening) + 1)) {
    depth += text === "(" ? 1 : text === ")" ? -1 : 0;
    if (depth > 0) continue;
    return {
      value: message.slice(lead.length, opening.index),
      bound: message.slice(opening.index + opening[0].length, index),
      reason: message.slice(index + "): ".length) || undefined,
    };
  }
  return undefined;
}

/** The value that all these errors refuse, as CUE writes it. */
export function foundIn(errors: readonly CueError[]): string | undefined {
  const clashes = errors.map(({ message }) => clashOf(message));
  const [first] = clashes;
  if (first === undefined || clashes.includes(undefined)) return undefined;
  const shared = first.sides.filter((side) => clashes.every((clash) => clash?.sides.includes(side)));
  const values = (first.isBound ? shared.slice(0, 1) : shared).filter((side) => !isConstraint(side));
  return values.length === 1 ? values[0] : shared.length === 1 ? shared[0] : undefined;
}

function expectedAndFound(errors: readonly CueError[]): string | undefined {
  const found = foundIn(errors);
  if (found === undefined) return undefined;
  // CUE lists alternatives in an order of its own; the first place that sets each apart gives the author's.
  const offsets = errors.flatMap(({ positions }) => positions.map(({ offset }) => offset));
  const placeOf = ({ positions }: CueError): number =>
    positions.find(({ offset }) => offsets.indexOf(offset) === offsets.lastIndexOf(offset))?.offset ?? 0;
  const others = errors
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .flatMap(({ message }) => clashOf(message)?.sides.filter((side) => side !== found) ?? []);
  // A default such as the 1 of `*1 | int` says nothing new beside its type.
  const expected = others.filter((side) => isConstraint(side) || !others.includes(typeOfLiteral(side)));
  // "A list" does not say what a validator of lists has against it.
  const reason = errors.length === 1 && /^[[{]/.test(found) && breachIn(errors[0]?.message ?? "")?.reason;
  const text = `expected ${anyOf(new Set(expected.map(short)))}, found ${short(found)}`;
  return reason ? `${text}: ${clipped(reason, 160)}` : text;
}

function clashOf(message: string): Clash | undefined {
  const breach = breachIn(message);
  if (breach) return { sides: [breach.value, breach.bound], isBound: true };
  const pair = /^conflicting values (.*?)(?: \(mismatched types \S+ and \S+\))?$/s.exec(message)?.[1];
  // The word that parts them is the first one outside a string.
  const parting = [...(pair?.matchAll(/"(?:[^"\\]|\\.)*"| and /g) ?? [])].find(([text]) => text === " and ");
  return pair && parting
    ? { sides: [pair.slice(0, parting.index), pair.slice(parting.index + 5)], isBound: false }
    : undefined;
}

function isConstraint(side: string): boolean {
  return (
    (typeNames.test(side) && side !== "null") ||
    /^([<>]|[=!]~|!=|\[\.\.\.|\{\.\.\.\}|[a-z]+\.[A-Z]|(string|int|number) &)/.test(side)
  );
}

function typeOfLiteral(side: string): string {
  if (side.startsWith('"')) return "string";
  return /^(true|false)$/.test(side) ? "bool" : /^-?\d+$/.test(side) ? "int" : "";
}

/** CUE loves to quote a whole struct. */
function short(side: string): string {
  if (side.startsWith("{")) return "a struct";
  if (side.startsWith("[")) return "a list";
  return clipped(side, 80);
}

function plain(message: string): string {
  const clash = clashOf(message);
  if (clash && !clash.isBound) return `conflicting values ${clash.sides.map(short).join(" and ")}`;
  const text = message

    .replace(/^cannot convert incomplete value "(.*)" to JSON$/s, "incomplete value $1")
    .replace(/^incomplete value _$/, "nothing gives it a value")
    .replace(
      /^incomplete value (.*)$/s,
      (_, type: string) => `expected a value, found only the type ${short(type)}`,
    )
    .replace(/^non-concrete value (\S+) in operand to (\S+)$/, "$2 needs a value, and found only the type $1")
    .replace(/^field not allowed$/, "the closed struct that this is unified with has no such field")
    .replace(/^incompatible list lengths \((\d+) and (\d+)\)$/, "a list of $1 elements cannot be one of $2")
    .replace(/\s+/g, " ");
  return clipped(text, 240);
}

export function anyOf(items: ReadonlySet<string>): string {
  const list = [...items];
  return list.length > 1 ? `${list.slice(0, -1).join(", ")} or ${list.at(-1)}` : list.join("");
}
