import type { Rule } from "../rule";
import { defaultPatchKey } from "./default-patch-key";
import { ineffectiveTag } from "./ineffective-tag";
import { missingPatchKey } from "./missing-patch-key";
import { mistypedKubernetesField } from "./mistyped-field";
import { unknownKubernetesField } from "./unknown-field";

export const kubernetesRules: readonly Rule[] = [
  unknownKubernetesField,
  mistypedKubernetesField,
  missingPatchKey,
  defaultPatchKey,
  ineffectiveTag,
];
