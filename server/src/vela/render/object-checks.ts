/** What KubeVela demands of a rendered object, and what it silently does to one. */
import type { ProblemCode } from "../../base/codes";
import { formatPath, isObject, parseJson, stringAt } from "../../base/json";
import type { Code } from "../../cue/engine/code";
import type { Field } from "../../cue/syntax/ast";
import { fieldsNamed } from "../../cue/syntax/tree";
import { fieldAt } from "../read/cue-form";
import type { StageFinding } from "./findings";
import { spoilingKey } from "./metadata";
import type { StageObject } from "./pipeline";

export function objectName({ key }: StageObject): string {
  return formatPath(key === undefined ? ["output"] : ["outputs", key]);
}

export function objectFindings(draft: StageObject, code: Code | undefined): StageFinding[] {
  const object = parseJson(draft.json);
  const name = objectName(draft);
  const finding = (
    severity: StageFinding["severity"],
    ruleCode: ProblemCode,
    message: string,
  ): StageFinding => {
    const field = code && declarationOf(draft, code);
    const places = code && field ? [code.source.locate(field.label)] : [];
    const cause = field && isWrittenOut(field) ? "template" : "properties";
    return { stage: draft.stage, severity, cause, code: ruleCode, message, places };
  };
  if (!isObject(object) || !stringAt(object, "kind"))
    return [finding("error", "missing-kind", `${name} has no kind, or one that is no string.`)];
  if ((stringAt(object, "apiVersion") ?? "").split("/").length > 2) {
    return [finding("error", "invalid-api-version", `The apiVersion of ${name} has more than one slash.`)];
  }
  return (["labels", "annotations"] as const).flatMap((map) => {
    const key = spoilingKey(object, map);
    const message = `KubeVela drops all ${map} of ${name}, because the value of ${key} is not a string.`;
    return key === undefined ? [] : [finding("warning", "non-string-label", message)];
  });
}

function declarationOf({ key }: StageObject, { syntax }: Code): Field | undefined {
  if (key === undefined) return fieldsNamed(syntax.decls, "output")[0];
  return fieldAt(fieldsNamed(syntax.decls, "outputs"), key);
}

/** As opposed to handed through from the properties, as `raw` does. */
function isWrittenOut({ value }: Field): boolean {
  return (
    value.kind === "struct" &&
    value.decls.some((decl) => decl.kind === "field") &&
    value.decls.every((decl) => decl.kind !== "embedding")
  );
}
