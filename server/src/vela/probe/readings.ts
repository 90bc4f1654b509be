/** What the probes in a piece of code have recorded. */
import { encloses, type Location } from "../../base/span";
import type { Code } from "../../cue/engine/code";
import type { Element, HiddenField } from "../../cue/engine/engine";
import type { Node } from "../../cue/syntax/ast";
import { type Probe, probePrefix } from "./instrument";

export interface Observations {
  readonly branches: readonly Branch[];
  readonly expressions: readonly Expression[];
}

/** An `if` or a `for`, with all its clauses. */
export interface Branch {
  readonly location: Location;
  /** Between its braces. */
  readonly body: Location;
  /** `unknown` if it waits for a cluster, or stands in a value that is not part of the result. */
  readonly outcome: "taken" | "skipped" | "unknown";
}

export interface Expression {
  readonly location: Location;
  readonly inLoop: boolean;
  /** One for each time that it was reached, in order. There is at least one. */
  readonly values: readonly Element[];
}

export function observationsOf(
  code: Code,
  probes: readonly Probe[],
  fields: readonly HiddenField[],
): Observations {
  const readings = readingsOf(probes, fields);
  const listsOf = (probe: Probe): HiddenField["lists"] => readings.get(probe) ?? [];
  const wasReached = (probe: Probe): boolean => listsOf(probe).some((list) => list?.length);
  const entered = new Set(probes.filter((each) => each.role === "entry" && wasReached(each)).map(nodeOf));

  const branches: Branch[] = [];
  const expressions: Expression[] = [];
  /** A body that was entered and then made its own condition false, as in `if a == _|_ {a: 1}`. */
  const selfDefeating = probes
    .filter((probe) => probe.role === "branch" && entered.has(probe.node) && !wasReached(probe))
    .flatMap(({ node }) => (node.kind === "comprehension" ? node.clauses : []))
    .flatMap((clause): Node[] => (clause.kind === "if" ? [clause.condition] : []));
  for (const probe of probes) {
    const { role, node, inLoop } = probe;
    const lists = listsOf(probe);
    const isDecided = lists.length > 0 && !lists.includes(null);
    const location = code.source.locate(node);
    if (role === "branch" && node.kind === "comprehension") {
      const outcome = wasReached(probe) || entered.has(node) ? "taken" : isDecided ? "skipped" : "unknown";
      branches.push({ location, body: code.source.locate(node.body.inside ?? node.body), outcome });
    } else if (role !== "entry" && isDecided && wasReached(probe) && !selfDefeating.includes(node)) {
      expressions.push({ location, inLoop, values: lists.flatMap((list) => list ?? []) });
    }
  }
  return { branches: withInnerSkipped(branches), expressions };
}

function nodeOf({ node }: Probe): Node {
  return node;
}

/** A struct takes its probes wherever it is copied to, so equal readings count once. */
function readingsOf(
  probes: readonly Probe[],
  fields: readonly HiddenField[],
): Map<Probe, HiddenField["lists"]> {
  const readings = new Map<Probe, HiddenField["lists"]>();
  const seen = new Set<string>();
  for (const { name, path, lists } of fields) {
    const probe = probes[Number(name.slice(probePrefix.length))];
    if (probe === undefined || probe.patterns.some((pattern) => path.includes(pattern))) continue;
    const key = JSON.stringify([name, lists]);
    if (!seen.has(key)) readings.set(probe, [...(readings.get(probe) ?? []), ...lists]);
    seen.add(key);
  }
  return readings;
}

/** The probes inside a skipped body were skipped with it. */
function withInnerSkipped(branches: readonly Branch[]): Branch[] {
  const skipped = branches.filter(({ outcome }) => outcome === "skipped").map(({ body }) => body.span);
  return branches.map((branch) => {
    const isInside = skipped.some((body) => encloses(body, branch.location.span));
    return isInside ? { ...branch, outcome: "skipped" } : branch;
  });
}
