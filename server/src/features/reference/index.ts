/** The reference of definitions, in Markdown. */
import { stringAt, stringsAt, valueAt } from "../../base/json";
import type { Outcome } from "../../base/problem";
import { parameterOf } from "../../vela/analysis/unit";
import { type Stored, withStored } from "../../vela/definition/stored";
import { type Definition, type DefinitionKind, definitionKinds } from "../../vela/model";
import type { Core } from "../core";
import { bullets, escapeMarkdown, fenced, link, paragraphs, table, wholeCode } from "../markdown";
import { descriptionOf } from "../parameters/documentation";
import { type Example, exampleOf } from "./example";
import { parameterTables } from "./parameters";

const plurals: Readonly<Record<DefinitionKind, string>> = {
  component: "Components",
  trait: "Traits",
  policy: "Policies",
  "workflow-step": "Workflow steps",
  workload: "Workloads",
};

export function referencePage(core: Core, definition: Definition): Promise<Outcome<string>> {
  return withStored(core.evaluator, definition, async (stored) => {
    const page = paragraphs(
      `# ${escapeMarkdown(definition.name)}`,
      escapeMarkdown(descriptionOf(definition) ?? ""),
      bullets(factsOf(stored)),
      "## Parameters",
      parameterTables(parameterOf(definition, core.environment).shape),
      "## Example",
      exampleText(await exampleOf(core, definition)),
    );
    return { value: printable(page), problems: [] };
  });
}

export function referenceIndex(pages: readonly { definition: Definition; file: string }[]): string {
  const sections = definitionKinds.flatMap((kind) => {
    const rows = pages
      .filter(({ definition }) => definition.kind === kind)
      .sort((a, b) => a.definition.name.localeCompare(b.definition.name, "en"))
      .map(({ definition, file }) => [
        link(definition.name, file),
        escapeMarkdown(descriptionOf(definition) ?? ""),
      ]);
    return rows.length > 0 ? [`## ${plurals[kind]}`, table(["Name", "Description"], rows)] : [];
  });
  return printable(paragraphs("# Definitions", ...sections));
}

function factsOf({ definition, resource }: Stored): (string | undefined)[] {
  const fact = (title: string, ...texts: (string | undefined)[]): string | undefined => {
    const given = texts.flatMap((text) => (text ? wholeCode(text) : []));
    return given.length > 0 ? `${title}: ${given.join(", ")}` : undefined;
  };
  const workload = ["apiVersion", "kind"].map((key) =>
    stringAt(resource, "spec", "workload", "definition", key),
  );
  const appliesTo = stringsAt(resource, "spec", "appliesToWorkloads");
  const isForAll = definition.kind === "trait" && (appliesTo.length === 0 || appliesTo.includes("*"));
  const isDeprecated =
    stringAt(resource, "metadata", "labels", "custom.definition.oam.dev/deprecated") === "true";
  return [
    `Kind: ${definition.kind.replace("-", " ")}`,
    isDeprecated ? "Deprecated" : undefined,
    fact("Version", stringAt(resource, "spec", "version")),
    fact("Workload", workload.join(" ").trim()),
    isForAll ? "Applies to: any component" : fact("Applies to", ...appliesTo),
    fact("Conflicts with", ...stringsAt(resource, "spec", "conflictsWith")),
    valueAt(resource, "spec", "podDisruptive") === true ? "Changing it restarts the pods" : undefined,
  ];
}

function exampleText({ text, faults }: Example): string {
  const caveats = bullets(faults.map(({ message }) => escapeMarkdown(message)));
  return paragraphs(
    fenced("yaml", text.trimEnd()),
    caveats && paragraphs("It needs more before it works:", caveats),
  );
}

/** A page may go to a terminal, which a definition's text must not steer. */
function printable(page: string): string {
  return `${page.replace(/[^\P{Cc}\n]/gu, " ")}\n`;
}
