import type { Rule } from "../rule";
import { misplacedBlock } from "./misplaced-block";
import { missingKind } from "./missing-kind";

export const layoutRules: readonly Rule[] = [misplacedBlock, missingKind];
