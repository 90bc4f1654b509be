import type { Rule } from "../rule";
import { defaultPatchKey } from "./default-patch-key";
import { ineffectiveTag } from "./ineffective-tag";
import { misshapenPatch } from "./misshapen-patch";
import { missingPatchKey } from "./missing-patch-key";
import { mistypedKubernetesField } from "./mistyped-field";
import { unknownKubernetesField } from "./unknown-field";

export const kubernetesRules: readonly Rule[] = [
  unknownKubernetesField,
  mistypedKubernetesField,
  misshapenPatch,
  missingPatchKey,
  defaultPatchKey,
  ineffectiveTag,
];
