import type { Rule } from "../rule";
import { ignoredMetadata } from "./ignored-metadata";
import { invalidMetadata } from "./invalid-metadata";
import { outdatedSyntax } from "./outdated-syntax";
import { unsupportedSyntax } from "./unsupported-syntax";

export const metadataRules: readonly Rule[] = [
  ignoredMetadata,
  invalidMetadata,
  outdatedSyntax,
  unsupportedSyntax,
];
