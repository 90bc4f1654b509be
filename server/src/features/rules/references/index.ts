import type { Rule } from "../rule";
import { foreignSyntax } from "./foreign-syntax";
import { noShortCircuit } from "./no-short-circuit";
import { impossibleComparison, mismatchedOperands } from "./operands";
import { selfReference } from "./self-reference";
import { unguardedOptional } from "./unguarded-optional";
import { unknownContextField } from "./unknown-context-field";
import { unknownParameter } from "./unknown-parameter";
import { unmarkedDefault } from "./unmarked-default";
import { unusedParameter } from "./unused-parameter";

export const referencesRules: readonly Rule[] = [
  unknownParameter,
  unknownContextField,
  unguardedOptional,
  noShortCircuit,
  unusedParameter,
  selfReference,
  mismatchedOperands,
  impossibleComparison,
  foreignSyntax,
  unmarkedDefault,
];
