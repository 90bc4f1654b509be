import { nearestTo } from "../../../base/spelling";
import type { ImportSpec } from "../../../cue/syntax/ast";
import { importablePaths, importsOf, packageName } from "../../../vela/analysis/imports";
import { identifiersIn } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { isAtLeast } from "../../../vela/version";
import { rewrittenOperations } from "../metadata/rewrites";
import { removal } from "../moves";
import type { Finding, Rule } from "../rule";
import { importFault } from "./unknown-package";
import { importPathOf } from "./uses";

export const unusedImport: Rule = {
  code: "unused-import",
  severity: "error",
  needsWholeText: true,
  summary: "A package is imported but not used, which breaks the template from KubeVela 1.11 on.",
  details: `\`vela def vet\` lets it pass, but the template then fails to compile. The webhook refuses a component, trait or
policy. A workflow step is admitted, and then does nothing, yet reports success. Earlier releases do not mind, so there it is a hint.

In the CUE form, the imports at the top of the file serve only the template. A use in the metadata or in a status block
does not count: a status block that needs a package must be a string with its own import. Where the only use is misspelt,
the error stands there.`,
  example: {
    "labelled.cue": `import "strings"

labelled: type: "trait"
template: patch: metadata: labels: team: "shop"
`,
  },

  *check(unit) {
    // The template's unit has the CUE form's imports too.
    if (unit.role === "metadata") return;
    const { environment, code } = unit;
    const used = usedImports(unit);
    const wholeFile = unit.role === "template" ? unit.siblings.get("metadata") : undefined;
    // No webhook compiles a step's template.
    const consequence =
      unit.place === "workflow-step"
        ? "so from KubeVela 1.11 on the step does nothing, yet reports success"
        : "which KubeVela refuses from 1.11 on";
    for (const spec of importsOf(unit).filter((each) => !used.has(each) && !isLeftToOthers(each, unit))) {
      const isUsedOutside =
        wholeFile && [...usedImports(wholeFile)].some((each) => importPathOf(each) === importPathOf(spec));
      const reason = isUsedOutside
        ? "is not used in the template, which alone can see the file's imports"
        : `is imported but not used, ${consequence}`;
      const decl = unit.shapes.scopes.parentOf(spec);
      const span = decl?.kind === "import" && decl.specs.length === 1 ? decl : spec;
      // Of the CUE form, the template has only the imports themselves, not the lines that they stand on.
      const fix = wholeFile
        ? { edits: [], fileEdits: [removal(wholeFile.code.text, unit.locate(span).span)] }
        : { edits: [removal(code.text, span)] };
      yield (
        misspeltUse(spec, unit) ?? {
          span: spec,
          message: `${unit.textOf(spec.path)} ${reason}.`,
          severity: isAtLeast(environment.version, "1.11") ? "error" : "hint",
          fixes: [{ title: "Remove the import", ...fix }],
        }
      );
    }
  },
};

function usedImports(unit: Unit): Set<ImportSpec> {
  const bindings = identifiersIn(unit).map((reference) => unit.shapes.scopes.resolve(reference));
  return new Set(bindings.flatMap((binding) => (binding?.kind === "import" ? [binding.spec] : [])));
}

/** As `stings.ToLower`, for which removing the import is no cure. */
function misspeltUse(spec: ImportSpec, unit: Unit): Finding | undefined {
  const { scopes } = unit.shapes;
  const name = spec.alias?.name ?? packageName(importPathOf(spec));
  const packages = importablePaths(unit).map(packageName);
  const [use, ...others] = identifiersIn(unit)
    .filter((each) => scopes.parentOf(each)?.kind === "selector" && !scopes.resolve(each))
    .filter((each) => nearestTo(each.name, [name], 1) && !packages.includes(each.name));
  return (
    use && {
      span: use,
      message: `There is no ${use.name}, and ${name} is imported but not used. Did you mean ${name}?`,
      severity: "error",
      fixes: [{ title: `Change to ${name}`, edits: [use, ...others].map((span) => ({ span, text: name })) }],
      related: [
        { span: spec, message: "Imported here" },
        ...others.map((span) => ({ span, message: "Also here" })),
      ],
    }
  );
}

/** A misspelt path is unused as a matter of course, and KubeVela's rewrite of list arithmetic uses `list`. */
function isLeftToOthers(spec: ImportSpec, unit: Unit): boolean {
  if (importPathOf(spec) === "list" && !spec.alias) return rewrittenOperations(unit).length > 0;
  return spec.alias?.name === "_" || (importFault(spec, unit)?.fixes?.length ?? 0) > 0;
}
