import type { Rule } from "../rule";

export const packagesRules: readonly Rule[] = [];
