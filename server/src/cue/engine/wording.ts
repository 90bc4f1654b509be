/** CUE's errors in plain words: what was expected, and what was found. */
import { formatPath, type JsonPath } from "../../base/json";
import { clipped } from "../../base/text";
import type { CueError } from "./engine";
import { breachIn, clashOf, holeIn, notAllowed } from "./messages";

const typeNames = /^(string|bytes|int|float|number|bool|null|list|struct)$/;

export function describeFault({ path, errors }: { path: JsonPath; errors: readonly CueError[] }): string {
  const messages = [...new Set(errors.map(({ message }) => plain(message)))];
  const text =
    expectedAndFound(errors) ??
    (messages.length > 1 ? `no alternative fits (${messages.slice(0, 4).join("; ")})` : messages.join(""));
  return path.length > 0 ? `${formatPath(path)}: ${text}` : text;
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

/** That value, and all that it could have been. */
export function mismatchIn(errors: readonly CueError[]): { expected: string[]; found: string } | undefined {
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
  return { expected, found };
}

function expectedAndFound(errors: readonly CueError[]): string | undefined {
  const mismatch = mismatchIn(errors);
  if (mismatch === undefined) return undefined;
  const { expected, found } = mismatch;
  // "A list" does not say what a validator of lists has against it.
  const reason = errors.length === 1 && /^[[{]/.test(found) && breachIn(errors[0]?.message ?? "")?.reason;
  const text = `expected ${anyOf(new Set(expected.map(short)))}, found ${short(found)}`;
  return reason ? `${text}: ${clipped(reason, 160)}` : text;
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
  if (message === notAllowed) return "the closed struct that this is unified with has no such field";
  const hole = holeIn(message);
  if (hole?.operator) return `${hole.operator} needs a value, and found only the type ${hole.type}`;
  if (hole?.type === "_") return "nothing gives it a value";
  const text = (hole ? `expected a value, found only the type ${short(hole.type)}` : message)
    .replace(/^incompatible list lengths \((\d+) and (\d+)\)$/, "a list of $1 elements cannot be one of $2")
    .replace(/\s+/g, " ");
  return clipped(text, 240);
}

export function anyOf(items: ReadonlySet<string>): string {
  const list = [...items];
  return list.length > 1 ? `${list.slice(0, -1).join(", ")} or ${list.at(-1)}` : list.join("");
}
