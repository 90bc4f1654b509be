import type { Rule } from "../rule";
import { invisibleDefault } from "./invisible-default";
import { missingStatusResult } from "./missing-status-result";
import { statusNotYet } from "./status-not-yet";

export const statusRules: readonly Rule[] = [statusNotYet, invisibleDefault, missingStatusResult];
