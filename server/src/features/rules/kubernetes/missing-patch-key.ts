import type { Expr, Field } from "../../../cue/syntax/ast";
import { ancestorsOf } from "../../../vela/analysis/guards";
import type { Unit } from "../../../vela/analysis/unit";
import { lineBefore } from "../../margins";
import { cueExample } from "../example";
import type { CodeFix, Rule } from "../rule";
import { contentIn, dependenciesOf } from "./origins";
import { isMainContainer, isMerged, keysOf, type Patched, patchedIn, setsKey } from "./patches";
import { tagsOf } from "./tags";

export const missingPatchKey: Rule = {
  code: "missing-patch-key",
  severity: "warning",
  needsWholeText: true,
  summary: "A patch gives elements of a list that Kubernetes keys, without a `+patchKey`.",
  details: `KubeVela does not know Kubernetes' merge keys. Without a tag it unifies the two lists by position, so \
the patch's first volume meets the workload's first volume, and their names conflict. The trait works only on \
workloads whose list is empty or happens to line up.

Write \`// +patchKey=name\` on the line above the list, or \`// +patchStrategy=replace\` to set the whole list. \
A key is inherited by the lists below, where it helps only if their elements have that field.

A patch that is positional on purpose is left alone: \`[...{…}]\`, elements that do not set the key, and a list \
that is computed from \`context.output\`.`,
  example: cueExample(
    "trait",
    `
patch: spec: template: spec: {
	volumes: [{name: "cache", emptyDir: {}}]
}`,
    'appliesToWorkloads: ["deployments.apps"]',
  ),

  *check(unit) {
    if (unit.place !== "trait") return;
    for (const patched of patchedIn(unit)) {
      const [field] = patched.fields;
      const wanted = patched.api?.declarations.find(({ api }) => api?.listKey)?.api?.listKey;
      if (field === undefined || wanted === undefined || !needsKey(unit, patched, wanted)) continue;
      const inherited = patched.key
        ? ` Its elements lack ${patched.key.value}, the key that it inherits.`
        : "";
      yield {
        span: field.label,
        message: `${patched.name} is patched by position, which collides with any elements that are already there.${inherited} Add // +patchKey=${wanted} above it.`,
        fixes: tagging(unit, field, `// +patchKey=${wanted}`),
      };
    }
  },
};

function needsKey(unit: Unit, patched: Patched, wanted: string): boolean {
  const { key, strategy, fields } = patched;
  if (strategy === "replace" || !isMerged(unit, patched)) return false;
  if (key && keysOf(key).every((path) => setsKey(unit, patched, path) !== false)) return false;
  // A tag of its own that does not work is reported as such.
  if (
    tagsOf(unit).some(({ name, target }) => /^patch.*key$/i.test(name) && target && fields.includes(target))
  )
    return false;
  return setsKey(unit, patched, [wanted]) !== false && !isPositional(unit, patched);
}

function isPositional(unit: Unit, { fields }: Patched): boolean {
  const values = fields.map(({ value }) => value);
  const isForAllOrFirst = (value: Expr): boolean =>
    value.kind === "list" &&
    value.elements.every(
      (element) =>
        element.kind === "ellipsis" ||
        (element.kind !== "comprehension" &&
          value.elements.at(-1)?.kind === "ellipsis" &&
          isMainContainer(unit, element)),
    );
  return values.every(isForAllOrFirst) || followsWorkload(unit, values);
}

/** Whether the list is the workload's own, or made by a loop over it, and so lines up with it. */
function followsWorkload(unit: Unit, values: readonly Expr[]): boolean {
  const { lists, references } = contentIn(unit, values);
  const loops = lists
    .flatMap(({ elements }) =>
      elements.flatMap((each) => (each.kind === "comprehension" ? each.clauses : [])),
    )
    .filter((clause) => clause.kind === "for");
  const sources = dependenciesOf(
    unit,
    loops.map(({ source }) => source),
  );
  return [...references, ...sources].some(
    (node) => node.kind === "selector" && /^context\.outputs?\b/.test(unit.textOf(node)),
  );
}

/** Above a chain, a tag belongs to the innermost field, which a list always is. */
function tagging(unit: Unit, field: Field, tag: string): CodeFix[] {
  const outside = ancestorsOf(unit, field);
  const end = outside.findIndex((node) => node.kind !== "field" && (node.kind !== "struct" || node.inside));
  const { start } = outside[end - 1] ?? field;
  const indent = lineBefore(unit.code.text, start);
  if (indent.trim() !== "") return [];
  return [{ title: `Add ${tag}`, edits: [{ span: { start, end: start }, text: `${tag}\n${indent}` }] }];
}
