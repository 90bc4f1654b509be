import { elementOf, memberOf } from "../../../cue/shapes/members";
import type { Shape } from "../../../cue/shapes/shape";
import type { Field } from "../../../cue/syntax/ast";
import { pathOf } from "../../../vela/analysis/objects";
import type { Unit } from "../../../vela/analysis/unit";
import { listsField } from "../../shapes";
import { isFirstOnLine, lineBefore } from "../../margins";
import { cueExample } from "../example";
import type { CodeFix, Finding, Rule } from "../rule";
import { contentIn } from "./origins";
import { patchedIn } from "./patches";
import { tagsOf } from "./tags";

const form = "A JSON patch is patch: {operations: […]}, below // +patchStrategy=jsonPatch.";

export const misshapenPatch: Rule = {
  code: "misshapen-patch",
  severity: "error",
  needsWholeText: true,
  summary: "A trait's `patch` does not have the form that its strategy needs.",
  details: `A patch is a struct. KubeVela takes it for a JSON patch (RFC 6902) only below \`+patchStrategy=jsonPatch\`, \
and then reads its field \`operations\`. Without the tag, \`operations\` is merged into the workload like any other \
field, and Kubernetes drops it.

\`\`\`cue
// +patchStrategy=jsonPatch
patch: {
	operations: [{op: "add", path: "/spec/paused", value: true}]
}
\`\`\``,
  example: cueExample("trait", 'patch: [{op: "add", path: "/spec/paused", value: true}]'),

  *check(unit) {
    if (unit.place !== "trait") return;
    for (const { fields, parent, strategy } of patchedIn(unit)) {
      const [field] = fields;
      if (parent === undefined && field && pathOf(unit, field)?.join() === "patch")
        yield* faultOf(unit, field, strategy);
    }
  },
};

function* faultOf(unit: Unit, field: Field, strategy: string | undefined): Generator<Finding> {
  const span = field.label;
  const shape = unit.shapes.of(field.value);
  const declarations = unit.shapes.scopes.declarationsOf(field);
  const isJson = strategy === "jsonPatch";
  if (shape.length > 0 && shape.every(({ kind }) => kind === "list")) {
    const isMeantAsJson = isJson || holdsOperations(shape);
    yield {
      span,
      message: `KubeVela cannot apply a list as a patch. ${isMeantAsJson ? form : "Write a struct, as the workload is."}`,
      fixes: isMeantAsJson && declarations.length === 1 ? wrapping(unit, field, isJson) : [],
    };
  } else if (isJson && declarations.every((each) => lacksOperations(unit, each))) {
    yield { span, message: `This patch has no operations, so KubeVela fails. ${form}` };
  } else if (strategy === undefined && holdsOperations(memberOf(shape, "operations")?.shape ?? [])) {
    // A tag in the wrong place is reported as such.
    if (tagsOf(unit).some(({ value }) => /jsonPatch/i.test(value))) return;
    yield { span, severity: "warning", message: `KubeVela does not run these operations. ${form}` };
  }
}

function holdsOperations(list: Shape): boolean {
  return ["op", "path"].every((name) => listsField(elementOf(list), name));
}

/** What is referred to may get them from a property that `parameter` does not declare. */
function lacksOperations(unit: Unit, { value }: Field): boolean {
  const shape = unit.shapes.of(value);
  const isSpelledOut = shape.every(({ kind, open }) => kind === "struct" && !open);
  return isSpelledOut && !memberOf(shape, "operations") && contentIn(unit, [value]).references.length === 0;
}

function wrapping(unit: Unit, { start, value }: Field, isTagged: boolean): CodeFix[] {
  const { text } = unit.code;
  if (!isTagged && !isFirstOnLine(text, start)) return [];
  const at = (offset: number, insert: string): CodeFix["edits"][number] => ({
    span: { start: offset, end: offset },
    text: insert,
  });
  const tag = isTagged ? [] : [at(start, `// +patchStrategy=jsonPatch\n${lineBefore(text, start)}`)];
  return [
    { title: "Make it a JSON patch", edits: [...tag, at(value.start, "{operations: "), at(value.end, "}")] },
  ];
}
