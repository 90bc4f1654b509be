/** The outputs of a workflow's steps, from the CUE text in which the controller keeps them. */
import { type Json, listAt, stringAt } from "../base/json";
import type { Field } from "../cue/syntax/ast";
import { parseCue } from "../cue/syntax/parser";
import { labelName, walk } from "../cue/syntax/tree";
import { hiddenMark } from "./hide-secrets";
import { comment } from "./text";

interface Declared {
  readonly name: string;
  readonly valueFrom: string;
  /** The step, then its group. Without a workflow, a component has a step of its name. */
  readonly steps: readonly string[];
}

/** An output can come from anywhere, a Secret included. Only these places are known to be harmless. */
const harmlessSource =
  /^(context\.\w+|outputs?(\.\w+)?\.(status(\.\w+|\[\d+\])*|metadata\.(name|namespace|uid)|spec\.clusterIP))$/;

/** `spec` is the Application's. Unless `reveal` is set, strings that could be secret are hidden. */
export function stepOutputs(
  vars: string,
  spec: Json | undefined,
  { step, reveal }: { step?: string; reveal?: boolean },
): { text: string; hasSecrets: boolean } {
  const file = parseCue(vars);
  // The controller may put braces around all.
  const decls = file.decls.flatMap((each) =>
    each.kind === "embedding" && each.value.kind === "struct" ? each.value.decls : [each],
  );
  if (file.errors.length > 0)
    return {
      text: reveal ? vars : cueComment("The outputs are not valid CUE, so all are hidden."),
      hasSecrets: true,
    };

  const declared = declaredIn(spec).filter(({ steps }) => step === undefined || steps.includes(step));
  const fields = decls.filter((each) => each.kind === "field");
  let hasSecrets = false;
  const texts = fields.flatMap((field) => {
    const sources = declared.filter(({ name }) => name === labelName(field.label));
    if (step !== undefined && sources.length === 0) return [];
    const whole = vars.slice(field.start, field.end);
    const isHarmless =
      sources.length > 0 && sources.every(({ valueFrom }) => harmlessSource.test(valueFrom.trim()));
    const hidden = isHarmless ? whole : withoutStrings(vars, field);
    hasSecrets ||= hidden !== whole;
    return `${sources.map((each) => cueComment(`From ${each.steps[0]}: ${each.valueFrom.trim()}`)).join("")}${reveal ? whole : hidden}\n`;
  });
  const awaited = declared
    .filter(({ name }) => !fields.some(({ label }) => labelName(label) === name))
    .map(({ name, steps }) => cueComment(`${name}, from ${steps[0]}, has no value yet.`));
  return { text: [...texts, ...awaited].join("\n") || cueComment("There are no outputs."), hasSecrets };
}

export function cueComment(...paragraphs: readonly string[]): string {
  return comment(...paragraphs).replace(/^#/gm, "//");
}

function declaredIn(spec: Json | undefined): Declared[] {
  const of = (owner: Json, groups: string[]): Declared[] => {
    const steps = [stringAt(owner, "name") ?? "", ...groups];
    return [
      ...listAt(owner, "outputs").map((each) => ({
        name: stringAt(each, "name") ?? "",
        valueFrom: stringAt(each, "valueFrom") ?? "",
        steps,
      })),
      ...listAt(owner, "subSteps").flatMap((each) => of(each, steps)),
    ];
  };
  const steps = listAt(spec, "workflow", "steps");
  const applying = (component: Json): string[] =>
    steps
      .flatMap((each) => [each, ...listAt(each, "subSteps")])
      .filter((each) => stringAt(each, "properties", "component") === stringAt(component, "name"))
      .flatMap((each) => stringAt(each, "name") ?? []);
  return [
    ...steps.flatMap((each) => of(each, [])),
    ...listAt(spec, "components").flatMap((each) => of(each, applying(each))),
  ];
}

function withoutStrings(text: string, field: Field): string {
  let result = "";
  let end = field.start;
  walk(field, (node, parent) => {
    const isLabel = parent?.kind === "field" && parent.label === node;
    if ((node.kind !== "string" && node.kind !== "interpolation") || isLabel || node.start < end) return;
    result += `${text.slice(end, node.start)}"${hiddenMark(text.slice(node.start, node.end))}"`;
    end = node.end;
  });
  return result + text.slice(end, field.end);
}
