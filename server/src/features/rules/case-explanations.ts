/** The pages of the diagnostics about case files. */
import { cueExample } from "./example";
import type { Explanation } from "./rule";

const note = cueExample("component", 'output: {apiVersion: "example.com/v1", kind: "Note"}');

export const caseExplanations: readonly Explanation[] = [
  {
    code: "case-failed",
    severity: "error",
    summary: "A definition does not give what one of its cases expects.",
    details:
      "`vela-ls test` reports each difference on its line in `expect`. Mend the definition, or the case if the change was meant. See [Cases](../cases.md).",
  },
  {
    code: "invalid-case",
    severity: "error",
    summary: "A case file does not follow the format, so its cases cannot be trusted.",
    details:
      "No key is ignored, because a misspelt one would let a case pass without testing anything. See [Cases](../cases.md).",
    example: {
      ...note,
      "example.cases.yaml":
        "version: 1\ndefinition: example\ncases:\n  - name: is a Note\n    expct: {output: {kind: Note}}\n",
    },
  },
];
