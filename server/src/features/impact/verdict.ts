/** What an edit does to one Application, judged from its renderings with both versions. */
import { isDeepStrictEqual } from "node:util";
import type { ProblemCode } from "../../base/codes";
import { formatPath, type Json, objectAt, stringAt, stringsAt } from "../../base/json";
import { distinct, hasErrors, type Problem, problem } from "../../base/problem";
import { immutableChanges } from "../../kubernetes/immutable";
import { restartsPods } from "../../kubernetes/rollout";
import type { ImpactVerdict } from "../../protocol";
import { locateType } from "../../vela/application/spec";
import { diffOf, type Pair } from "../diff/text";
import { hideSecrets } from "../hide-secrets";
import type { Rendering } from "./rendering";
import type { User } from "./users";

export interface ObjectChange {
  readonly kind: string;
  readonly name: string;
  readonly place?: string;
  readonly change: "added" | "removed" | "changed";
  readonly restartsPods: boolean;
}

export interface Effect {
  readonly user: User;
  readonly verdict: ImpactVerdict;
  /** Only what the edit brings. */
  readonly problems: readonly Problem[];
  readonly objects: readonly ObjectChange[];
  /** Sentences about what is no fault of the edit. */
  readonly notes: readonly string[];
  /** The objects that differ, as YAML, with secrets masked. */
  readonly diff?: { readonly before: string; readonly after: string };
}

export function judge(user: User, before: Rendering, after: Rendering): Effect {
  const [oldFailure] = before.failures;
  const written = user.application.form.node.value;
  const masked = (texts: string[]): string[] => stringsAt(hideSecrets(texts, written).value);
  const pairs = changedPairs(before, after);
  const fresh = newProblems(before, after);
  const isStillBroken = oldFailure !== undefined && after.failures.length > 0;
  if (isStillBroken && !hasErrors(fresh) && pairs.length === 0) {
    const skipped = { user, problems: [], objects: [] };
    return user.application.form.templated
      ? { ...skipped, verdict: "unchecked", notes: ["It has Helm expressions."] }
      : {
          ...skipped,
          verdict: "alreadyBroken",
          notes: masked([`It fails with both versions: ${oldFailure.message}`]),
        };
  }

  const objects = pairs.map(changeOf);
  const [use] = user.uses;
  const location = use ? locateType(use.entry) : user.application.location;
  const problems = distinct([
    ...fresh,
    // A failure may have been folded into an error that was there before.
    ...(isStillBroken || hasErrors(fresh) ? [] : after.failures),
    ...ignoredOnlyBy(after, before),
    ...pairs.flatMap((pair) =>
      pair.immutable.map((path) => {
        const { kind, name } = changeOf(pair);
        const message = `Kubernetes would refuse to update the ${kind} ${name}: ${formatPath(path)} is immutable.`;
        return problem("error", "immutable-change", location, message);
      }),
    ),
  ]).map((each) => ({ ...each, message: masked([each.message]).join("") }));
  const unseen =
    after.awaited?.tokens === before.awaited?.tokens ? undefined : (after.awaited ?? before.awaited);
  const notes = masked([
    ...(unseen ? [`What depends on the result of the call ${unseen.call} is not compared.`] : []),
    ...(oldFailure ? [`${fateOf(before, after)}: ${oldFailure.message}`] : []),
    ...(ignoredOnlyBy(before, after).length > 0
      ? ["It sets a property that the old version ignores. If it was edited too, less may differ."]
      : []),
    ...new Set([...before.lacks, ...after.lacks].map(({ message }) => `A part is left out. ${message}`)),
  ]);

  const claims: [ImpactVerdict, boolean][] = [
    ["breaks", hasErrors(problems)],
    ["restarts", objects.some((each) => each.restartsPods)],
    ["changes", objects.length > 0 || oldFailure !== undefined],
    ["warned", problems.length > 0],
    ["unchecked", unseen !== undefined || (!after.isReached && after.lacks.length > 0)],
  ];
  const [verdict] = claims.find(([, holds]) => holds) ?? ["unchanged"];
  const related = [
    written,
    ...[before, after].flatMap(({ products }) => [...products.values()].map((each) => each.resource)),
  ];
  return {
    user,
    verdict,
    problems,
    objects,
    notes,
    diff: pairs.length > 0 ? diffText(pairs, related) : undefined,
  };
}

/** What became of a failure with the old version. One that is no longer met may lie in a part that is now left out. */
function fateOf(before: Rendering, after: Rendering): string {
  if (after.failures.length > 0) return "A part fails with both versions";
  return after.lacks.length > before.lacks.length
    ? "It failed before, too"
    : "It renders now, and did not before";
}

function ignoredOnlyBy(one: Rendering, other: Rendering): Problem[] {
  return one.ignored.filter(
    (each) => !other.ignored.some(({ location }) => isDeepStrictEqual(location, each.location)),
  );
}

/** KubeVela goes on in spite of these, but the result is hardly the one that is meant. */
const tellingWarnings: readonly ProblemCode[] = [
  "missing-property",
  "invalid-output",
  "inapplicable-trait",
  "conflicting-trait",
  "removed-api-version",
];

function newProblems(before: Rendering, after: Rendering): Problem[] {
  const known = new Set(before.problems.map(faultOf));
  return after.problems.filter(
    (each) => (each.severity === "error" || tellingWarnings.includes(each.code)) && !known.has(faultOf(each)),
  );
}

/** The same fault may be worded differently, since a message quotes the definition. Kubernetes' verdicts do not. */
function faultOf({ severity, code, location, property, message }: Problem): string {
  return JSON.stringify([severity, code, location, code === "refused-object" ? message : property]);
}

/** What failed to render is not thereby added or removed. */
function changedPairs(before: Rendering, after: Rendering): Pair[] {
  return [...new Set([...after.products.keys(), ...before.products.keys()])].flatMap((key): Pair[] => {
    const [old, now] = [before.products.get(key), after.products.get(key)];
    const { maker = "", place } = now ?? old ?? {};
    const isComparable = (old && now) ?? (before.makers.has(maker) && after.makers.has(maker));
    if (!isComparable || isDeepStrictEqual(old?.resource, now?.resource)) return [];
    const immutable = old && now ? immutableChanges(old.resource, now.resource) : [];
    return [{ place, before: old?.resource, after: now?.resource, immutable }];
  });
}

function changeOf({ place, before, after }: Pair): ObjectChange {
  return {
    kind: stringAt(after ?? before, "kind") ?? "",
    name: stringAt(after ?? before, "metadata", "name") ?? "",
    place,
    change: before === undefined ? "added" : after === undefined ? "removed" : "changed",
    restartsPods: before !== undefined && restartsPods(before, after),
  };
}

/** A value may be known as a secret only from what is `related`, such as a Secret that stays as it is. */
function diffText(pairs: readonly Pair[], related: Json): Effect["diff"] {
  const { value } = hideSecrets(
    pairs.map(({ before, after }) => [before ?? null, after ?? null]),
    related,
  );
  const { before, after } = diffOf({
    pairs: pairs.map((pair, index) => ({
      ...pair,
      before: objectAt(value, index, 0),
      after: objectAt(value, index, 1),
    })),
    notes: [],
    complete: true,
  });
  return { before, after };
}
