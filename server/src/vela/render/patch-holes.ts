/** Fields that a trait's patch constrains without giving them a value, which the workload then has to have. */
import { parseCue } from "../../cue/syntax/parser";
import { labelName, pathTo } from "../../cue/syntax/tree";
import type { Definition } from "../model";
import type { Finding } from "./findings";

export function isPatchHole({ symptom, field = [] }: Finding): boolean {
  return (symptom === "only-type" || symptom === "only-bound") && field.length > 1 && isPatch(field[0]);
}

/** A bound that is written in the patch, as in `replicas: >=1`, is meant. A mere type may be a forgotten value. */
export function isBoundInPatch({ symptom, field = [], places }: Finding, { template }: Definition): boolean {
  if (template === undefined || symptom !== "only-bound") return false;
  const syntax = parseCue(template.text);
  return places.some(({ span }) => {
    const offset = template.fromFile(span.start);
    const path = offset === undefined ? [] : pathTo(syntax, offset);
    const labels = path.flatMap((node) => (node.kind === "field" ? [labelName(node.label)] : []));
    // A pattern or a computed label has no name, and may be any field's.
    const name = labels.at(-1);
    return isPatch(labels[0]) && (name === undefined || name === field.at(-1));
  });
}

function isPatch(label: string | number | undefined): boolean {
  return label === "patch" || label === "patchOutputs";
}
