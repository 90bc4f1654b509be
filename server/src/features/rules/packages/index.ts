import type { Rule } from "../rule";
import { invalidCall } from "./invalid-call";
import { unknownFunction } from "./unknown-function";
import { unknownPackage } from "./unknown-package";
import { unusedImport } from "./unused-import";

export const packagesRules: readonly Rule[] = [unknownPackage, unknownFunction, invalidCall, unusedImport];
