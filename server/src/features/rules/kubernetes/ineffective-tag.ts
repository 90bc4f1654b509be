import { nearestTo } from "../../../base/spelling";
import { elementOf, membersOf } from "../../../cue/shapes/members";
import { unknown } from "../../../cue/shapes/shape";
import type { Field } from "../../../cue/syntax/ast";
import { labelName } from "../../../cue/syntax/tree";
import { pathOf } from "../../../vela/analysis/objects";
import { isHidden } from "../../../vela/analysis/slots";
import type { Unit } from "../../../vela/analysis/unit";
import { isFirstOnLine } from "../../margins";
import { cueExample } from "../example";
import { type CodeFix, replacing, type Rule } from "../rule";
import { dependenciesOf } from "./origins";
import { jsonStrategies, keysOf, parentsOf, type Patched, patchedIn, setsKey } from "./patches";
import { type Tag, tagsOf } from "./tags";

export const ineffectiveTag: Rule = {
  code: "ineffective-tag",
  severity: "warning",
  needsWholeText: true,
  summary: "A comment tag has no effect where it stands.",
  details: `KubeVela never complains about a tag that it cannot use. A tag counts only as \`// +name=value\` on a \
line directly above a field. Above a chain such as \`a: b: c: 1\` it belongs to the innermost field.

| Tag | Works on |
|---|---|
| \`+patchKey=k\` | a list inside a patch whose elements set \`k\`, or a field above such a list |
| \`+patchStrategy=replace\` | a list inside a patch |
| \`+patchStrategy=retainKeys\` | a field inside a patch that is no list, or a list that has a key |
| \`+patchStrategy=jsonMergePatch\`, \`jsonPatch\` | \`patch: {\` itself; the tags inside it then do nothing |
| \`+patchStrategy=open\` | nothing |

A tag travels with the fields of a struct that a patch refers to, but not from the referenced field itself. Tags \
in a component's \`output\` are never read: only the patch decides how it is merged.`,
  example: cueExample(
    "trait",
    `
// +patchKey=name
patch: {
	spec: template: spec: tolerations: [{key: "spot", operator: "Exists"}]
}`,
    'appliesToWorkloads: ["deployments.apps"]',
  ),

  *check(unit) {
    if (unit.place === undefined || unit.isStatus) return;
    for (const tag of tagsOf(unit)) {
      const fault = misspelling(tag) ?? misplacement(unit, tag);
      if (fault === undefined) continue;
      const message = `${tag.isWellFormed && isPatchTag(tag.name) ? `+${tag.name}=${tag.value}` : "This tag"} has no effect: ${fault.reason}`;
      yield { span: tag.span, message, fixes: fault.fix && [fault.fix] };
    }
  },
};

interface Fault {
  readonly reason: string;
  readonly fix?: CodeFix;
}

const flags = ["ignore", "immutable"];
const names = ["patchKey", "patchStrategy", "usage", "short", "alias", ...flags];
const strategies = ["replace", "retainKeys", ...jsonStrategies];

/** What Kubernetes' own sources call it. */
const synonyms = new Map([
  ["patchMergeKey", "patchKey"],
  ["listMapKey", "patchKey"],
]);

function isPatchTag(name: string): boolean {
  return name === "patchKey" || name === "patchStrategy";
}

function misspelling(tag: Tag): Fault | undefined {
  const { name, value, isWellFormed, comment, span } = tag;
  const meant = names.includes(name) ? name : (synonyms.get(name) ?? nearestTo(name, names));
  // Without the plus it is more likely prose, or code that was commented out.
  if (meant === undefined || (!comment.text.trim().startsWith("+") && !isPatchTag(meant))) return undefined;
  const rewriting = (newValue: string): CodeFix =>
    replacing(span, flags.includes(meant) ? `+${meant}` : `+${meant}=${newValue}`);

  if (meant !== name)
    return { reason: `there is no +${name}. Did you mean +${meant}?`, fix: rewriting(value) };
  if (flags.includes(name)) return undefined;
  // Only the patch tags may have spaces around their signs.
  const isRead = isWellFormed && (isPatchTag(name) ? value !== "" : comment.text.includes(`+${name}=`));
  if (!isRead)
    return {
      reason: `write it as +${name}=${isPatchTag(name) && value ? value : "…"}.`,
      fix: value ? rewriting(value) : undefined,
    };
  if (!isPatchTag(name)) return undefined;

  const bare = value.replace(/\s*,\s*/g, ",").replace(/^["'](.*)["']$/, "$1");
  if (bare !== value || /\s/.test(value))
    return {
      reason: "its value may have neither spaces nor quotes.",
      fix: /\s/.test(bare) ? undefined : rewriting(bare),
    };
  if (name === "patchKey" || strategies.includes(value)) return undefined;
  if (value === "open") return { reason: "KubeVela does nothing for this strategy." };
  const strategy = nearestTo(value, strategies);
  const advice = strategy ? `Did you mean ${strategy}?` : `There are ${strategies.join(", ")}.`;
  return { reason: `there is no such strategy. ${advice}`, fix: strategy ? rewriting(strategy) : undefined };
}

function misplacement(unit: Unit, tag: Tag): Fault | undefined {
  const { name, target, comment } = tag;
  if (!names.includes(name) || !comment.text.trim().startsWith("+")) return undefined;
  if (target === undefined) {
    const isTrailing = !isFirstOnLine(unit.code.text, comment.start);
    return {
      reason: isTrailing
        ? "it must be on a line of its own, above its field."
        : "it must be directly above a field.",
    };
  }
  if (!isPatchTag(name)) return undefined;

  const patched = patchedIn(unit).find(({ fields }) => fields.includes(target));
  if (patched === undefined) return outsidePatch(unit, target);
  // A step's call takes its patch apart in ways of its own.
  if (unit.place !== "trait") return undefined;
  const isPatchItself = patched.parent === undefined && pathOf(unit, target)?.join() === "patch";
  if (name === "patchStrategy" && jsonStrategies.includes(tag.value))
    return isPatchItself ? undefined : notOnPatch(tag);
  if (patched.parent === undefined)
    return { reason: "above a whole patch it is not read. Move it down to the field that it is about." };

  const { strategy = "" } = parentsOf(patched).at(-1) ?? patched;
  if (jsonStrategies.includes(strategy)) return { reason: `the whole patch is applied as a ${strategy}.` };
  return name === "patchKey" ? unusedKey(unit, tag, patched) : unusedStrategy(unit, tag, patched);
}

function notOnPatch({ above, target }: Tag): Fault {
  const isChain = above && target && above !== target && labelName(above.label) === "patch";
  return {
    reason: isChain
      ? `above a chain it belongs to the innermost field, ${labelName(target.label)}. Give patch braces of its own.`
      : "it works only directly above patch: {.",
  };
}

function outsidePatch(unit: Unit, target: Field): Fault | undefined {
  const patches = patchedIn(unit).flatMap(({ parent, fields }) =>
    parent ? [] : fields.map(({ value }) => value),
  );
  const used = dependenciesOf(unit, patches);
  // A call may carry a struct's fields into the patch in ways that cannot be followed.
  if (used.has(target) && !isHidden(target)) return undefined;
  if (used.has(target.value))
    return {
      reason: "a reference does not carry the comment of the field that it names. Move it into the patch.",
    };
  return { reason: "it is read only inside a patch." };
}

function unusedKey(unit: Unit, tag: Tag, patched: Patched): Fault | undefined {
  if (!patched.isList)
    return isScalar(unit, patched) ? { reason: `${patched.name} is not a list.` } : undefined;
  const isInherited = patchedIn(unit).some(
    (each) =>
      each !== patched &&
      each.key === tag &&
      each.isList &&
      keysOf(tag).every((path) => setsKey(unit, each, path)),
  );
  const [missing] = keysOf(tag).find((path) => setsKey(unit, patched, path) === false) ?? [];
  if (missing === undefined || isInherited) return undefined;
  const present = patched.fields.flatMap(({ value }) => membersOf(elementOf(unit.shapes.of(value))));
  const meant = nearestTo(
    missing,
    present.map(({ name }) => name),
  );
  return {
    reason: `no element of ${patched.name} sets ${missing}, so the list is merged by position.${meant ? ` Did you mean ${meant}?` : ""}`,
    fix: meant && tag.value === missing ? replacing(tag.span, `+patchKey=${meant}`) : undefined,
  };
}

function unusedStrategy(unit: Unit, { value, span }: Tag, patched: Patched): Fault | undefined {
  const { isList, key, name = "this field" } = patched;
  if (value === "retainKeys") {
    if (!isList || key) return undefined;
    const reason = `${name} is a list without a +patchKey. Add one, or use replace to set the whole list.`;
    return { reason };
  }
  const shapes = [
    patched.api?.shape ?? unknown,
    ...patched.fields.map((field) => unit.shapes.of(field.value)),
  ];
  const isNoList = shapes.some((shape) => shape.every(({ kind }) => kind !== "list" && kind !== "any"));
  if (isList || !isNoList) return undefined;
  return {
    reason: `${name} is not a list. Use retainKeys to set it whole.`,
    fix: replacing(span, "+patchStrategy=retainKeys"),
  };
}

function isScalar({ shapes }: Unit, { fields }: Patched): boolean {
  return fields.every(({ value }) =>
    shapes.of(value).every(({ kind }) => !["list", "struct", "any"].includes(kind)),
  );
}
