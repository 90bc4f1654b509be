/** The catalog, as a list to browse. */
import type { DefinitionName, ListedDefinition } from "../protocol";
import { type Definition, definitionKinds } from "../vela/model";
import type { Namesakes } from "../workspace/catalog-index";
import type { LibraryEntry } from "../workspace/library";
import { rangeOf } from "../workspace/positions";
import type { Workspace } from "../workspace/workspace";
import { descriptionOf } from "./parameters/documentation";

const top = { line: 0, character: 0 };
const alphabet = new Intl.Collator("en");

/** The view asks after every pause in typing, and the answer is mostly the same. */
const listings = new WeakMap<readonly Namesakes[], DefinitionName[]>();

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

  function unparsed({ uri, revision }: LibraryEntry): ListedDefinition {
    const location = { uri, range: { start: top, end: top } };
    return { location, source: workspace.sourceOf({ location }), revision, isSnapshot: true };
  }

  return definitionKinds.flatMap((kind) => {
    const namesakes = workspace.namesakes(kind, from);
    const listing =
      listings.get(namesakes) ??
      namesakes
        .filter(({ name }) => name !== "")
        .sort((a, b) => alphabet.compare(a.name, b.name))
        .map(({ name, hit, others, snapshots }) => ({
          kind,
          name,
          hit: hit && listed(hit),
          others: [...others.map(listed), ...snapshots.map(unparsed)],
        }));
    listings.set(namesakes, listing);
    return listing;
  });
}
