import { type Problem, unexpected } from "../../../base/problem";
import { locateKey } from "../../../yaml/navigate";
import { firstFindings } from "../first-findings";
import { broadOverride } from "./broad-override";
import { conflictingTrait } from "./conflicting-trait";
import { dependencyCycle } from "./dependency-cycle";
import { duplicateName } from "./duplicate-name";
import { invalidApplication } from "./invalid-application";
import { invalidCondition } from "./invalid-condition";
import { invalidOutput } from "./invalid-output";
import { invalidTimeout } from "./invalid-timeout";
import { mistypedInput } from "./mistyped-input";
import { mistypedProperty } from "./mistyped-property";
import { nullPlaceholder } from "./null-placeholder";
import type { ApplicationRule, Check, Remark } from "./rule";
import type { Subject } from "./subject";
import { unknownField } from "./unknown-field";
import { unknownName } from "./unknown-name";
import { unknownProperty } from "./unknown-property";
import { unusedComponent } from "./unused-component";
import { yamlSurprise } from "./yaml-surprise";

export const applicationRules: readonly ApplicationRule[] = [
  yamlSurprise,
  unknownField,
  invalidApplication,
  unknownProperty,
  duplicateName,
  unknownName,
  dependencyCycle,
  invalidTimeout,
  invalidCondition,
  invalidOutput,
  broadOverride,
  conflictingTrait,
  unusedComponent,
];

export type Cause = Problem & Pick<Remark, "causes" | "messageIfRefused">;

/** A rule that fails costs only its own findings. */
export function applyApplicationRules(
  subject: Subject,
  checks: readonly Check[] = [...applicationRules, mistypedProperty, mistypedInput, nullPlaceholder],
): Cause[] {
  return checks.flatMap((rule): Cause[] => {
    try {
      return firstFindings(rule.check(subject)).map((remark) => ({
        ...remark,
        code: rule.code,
        severity: remark.severity ?? rule.severity,
        // A fault of another file is shown in this one, where its edits would land on the wrong text.
        ...(remark.location.uri !== subject.source.uri && { fixes: [] }),
      }));
    } catch (error) {
      return [unexpected(locateKey(subject.node, []), error)];
    }
  });
}
