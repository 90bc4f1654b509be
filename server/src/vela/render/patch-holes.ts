/** Fields that a trait's patch constrains without giving them a value, which the workload then has to have. */
import { parseCue } from "../../cue/syntax/parser";
import { labelName, pathTo } from "../../cue/syntax/tree";
import type { Definition } from "../model";
import type { Finding } from "./findings";

const hole = /^(patch(?:Outputs)?[.[].*?)(?:"\])?: .*found only the type (.*)$/s;

export function isPatchHole({ code, message }: Finding): boolean {
  return code === "evaluation-error" && hole.test(message);
}

/** A bound that is written in the patch, as in `replicas: >=1`, is meant. A mere type may be a forgotten value. */
export function isBoundInPatch({ message, places }: Finding, { template }: Definition): boolean {
  const [, field = "", type = ""] = hole.exec(message) ?? [];
  if (template === undefined || !/[<>]|[=!]~|!=|\w\.[A-Z]/.test(type)) return false;
  const syntax = parseCue(template.text);
  return places.some(({ span }) => {
    const offset = template.fromFile(span.start);
    const path = offset === undefined ? [] : pathTo(syntax, offset);
    const labels = path.flatMap((node) => (node.kind === "field" ? (labelName(node.label) ?? "") : []));
    return /^patch(Outputs)?$/.test(labels[0] ?? "") && field.endsWith(labels.at(-1) ?? "");
  });
}
