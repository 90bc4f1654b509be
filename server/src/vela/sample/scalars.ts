import RandExp from "randexp";
import type { Json } from "../../base/json";
import type { Constraint } from "../../cue/engine/engine";

/** Scalars that may satisfy a constraint, the most readable first. The engine has the last word on each. */
export function scalarsFor(constraint: Constraint, hints: readonly Json[]): Json[] {
  const parts = conjunctsOf(constraint);
  const allows = (kind: RegExp): boolean =>
    parts.every((part) => part.kind.startsWith("_") || kind.test(part.kind));
  const texts = hints.filter((hint) => typeof hint === "string");
  const numbers = hints.filter((hint) => typeof hint === "number");
  return [
    ...new Set([
      ...(allows(/string/) ? stringsFor(parts, [...texts, "example", "other", "third"]) : []),
      ...(allows(/int|float|number/) ? numbersFor(parts, [...numbers, 1, 2, 3]) : []),
      ...(allows(/bool/) ? [true, false] : []),
      ...(allows(/null/) ? [null] : []),
    ]),
  ];
}

export function conjunctsOf(constraint: Constraint): Constraint[] {
  return constraint.operator === "&" ? (constraint.operands ?? []).flatMap(conjunctsOf) : [constraint];
}

/** What the operators and validators with one of these names are given. */
export function argumentsOf(parts: readonly Constraint[], ...names: string[]): Json[] {
  const named = parts.filter(({ callee, operator }) => names.includes(callee ?? operator ?? ""));
  return named.flatMap(({ operands }) => operands?.[0]?.constant ?? []);
}

/** One for each validator of the standard library that takes a format. */
const formatted = [
  "30s",
  "2025-01-01T00:00:00Z",
  "2025-01-01",
  "192.0.2.1",
  "2001:db8::1",
  "192.0.2.0/24",
  "example.com",
  "https://example.com",
  "123e4567-e89b-42d3-a456-426614174000",
  "{}",
];

function stringsFor(parts: readonly Constraint[], readable: readonly string[]): string[] {
  const texts = (name: string): string[] =>
    argumentsOf(parts, name).filter((each) => typeof each === "string");
  const [shortest = 0] = argumentsOf(parts, "strings.MinRunes").map(Number);
  const [longest = Infinity] = argumentsOf(parts, "strings.MaxRunes").map(Number);
  const affixed = readable.map((text) =>
    [...texts("strings.HasPrefix"), text, ...texts("strings.Contains"), ...texts("strings.HasSuffix")].join(
      "",
    ),
  );
  const generated = texts("=~").flatMap((pattern) => matchesOf(pattern, shortest));
  const sized = [...affixed, ...generated].map((text) =>
    text.padEnd(shortest, text.at(-1)).slice(0, longest),
  );
  return [...sized, ...formatted, ...texts("time.Format"), ...texts(">=")];
}

function numbersFor(parts: readonly Constraint[], readable: readonly number[]): number[] {
  const bounds = argumentsOf(parts, ">=", ">", "<=", "<", "!=").map(Number);
  const low = Math.max(...argumentsOf(parts, ">=", ">").map(Number));
  const high = Math.min(...argumentsOf(parts, "<=", "<").map(Number));
  const steps = argumentsOf(parts, "math.MultipleOf").map(Number);
  const multiples = steps.flatMap((step) => [
    step,
    Math.ceil(low / step) * step,
    Math.ceil(low / step + 1) * step,
    Math.floor(high / step - 1) * step,
  ]);
  // KubeVela hands 1.0 to a template as 1, so a `float` needs a fraction.
  const near = [0, 1, -1, 0.5, -0.5].flatMap((distance) => bounds.map((bound) => bound + distance));
  return [...readable, 0.5, ...multiples, ...near, (low + high) / 2].filter(
    (each) => Math.abs(each) <= Number.MAX_SAFE_INTEGER,
  );
}

/** The characters to use where a pattern leaves the choice, by code: letters read best, but may not do. */
const alphabets = [
  [97, 122],
  [48, 122],
  [32, 126],
] as const;

/** Strings that a regular expression probably matches: the same ones each time, and short ones first. */
function matchesOf(pattern: string, shortest: number): string[] {
  let generator: RandExp;
  try {
    generator = new RandExp(
      pattern
        .replace(/\(\?[imsU]+\)/g, "")
        .replaceAll("(?P<", "(?<")
        .replace(/\\A/, "^")
        .replace(/\\z/, "$"),
    );
  } catch {
    // Go knows syntax that JavaScript does not; the other candidates may still match.
    return [];
  }
  let seed = 1;
  generator.randInt = (from, to) => {
    seed = (seed * 48271) % 2147483647;
    return from + (seed % (to - from + 1));
  };
  generator.defaultRange.subtract(32, 126);
  const matches = alphabets.flatMap(([first, last]) => {
    generator.defaultRange.add(first, last);
    return [3, 3, 6, 12].map((repeats) => {
      generator.max = shortest + repeats;
      return generator.gen();
    });
  });
  return matches.filter((text) => text !== "");
}
