/** The catalog, as a list to browse. */
import { stringAt } from "../base/json";
import type { DefinitionName, ListedDefinition } from "../protocol";
import { type Definition, definitionKinds } from "../vela/model";
import { textIn } from "../vela/read/cue-form";
import { rangeOf } from "../workspace/positions";
import type { Workspace } from "../workspace/workspace";

export function listDefinitions(workspace: Workspace, from?: string): DefinitionName[] {
  function listed(definition: Definition): ListedDefinition {
    const { location, revision, isSnapshot = false } = definition;
    return {
      location: { uri: location.uri, range: rangeOf(workspace.file(location.uri), location) },
      source: workspace.sourceOf(definition),
      revision,
      isSnapshot,
      description: descriptionOf(definition),
    };
  }

  return definitionKinds.flatMap((kind) =>
    workspace
      .namesakes(kind, from)
      .filter(({ name }) => name !== "")
      .sort((a, b) => a.name.localeCompare(b.name, "en"))
      .map(({ name, hit, others }) => ({ kind, name, hit: hit && listed(hit), others: others.map(listed) })),
  );
}

function descriptionOf({ form }: Definition): string | undefined {
  if (form.language === "yaml")
    return stringAt(form.node.value, "metadata", "annotations", "definition.oam.dev/description");
  return textIn(form.metadata, "description");
}
