/** Finds definitions, their parameters and Applications by name. */
import type { Location } from "../base/span";
import { hasInOrder } from "../base/spelling";
import { dataMembersOf } from "../cue/shapes/members";
import { parameterOf } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { Definition } from "../vela/model";
import { type Item, itemsOf } from "./core";
import { labelsOf } from "./navigation/occurrences";
import type { SymbolKind } from "./outline";

export interface WorkspaceSymbol {
  readonly name: string;
  readonly kind: SymbolKind;
  readonly container: string;
  readonly location: Location;
}

/** The editor ranks the answers, and asks again with each letter. Parameters wait for the first. */
export function workspaceSymbols(query: string, environment: Environment): WorkspaceSymbol[] {
  const items = environment.files().flatMap(itemsOf);
  const symbols = items.flatMap((item) => [
    symbolOf(item),
    ...(item.type === "definition" && query !== "" ? parametersOf(item, environment) : []),
  ]);
  const letters = query.toLowerCase().replaceAll(" ", "");
  return symbols.filter(({ name }) => name.trim() !== "" && hasInOrder(name.toLowerCase(), letters));
}

function symbolOf(item: Item): WorkspaceSymbol {
  const { name, type, location } = item;
  return { name, kind: type, container: type === "definition" ? item.kind : "Application", location };
}

// An edit makes a new definition, so these never go stale.
const known = new WeakMap<Definition, WorkspaceSymbol[]>();

function parametersOf(definition: Definition, environment: Environment): WorkspaceSymbol[] {
  let symbols = known.get(definition);
  if (symbols === undefined) {
    const members = definition.template ? dataMembersOf(parameterOf(definition, environment).shape) : [];
    symbols = members.flatMap(({ name, declarations }): WorkspaceSymbol[] => {
      const label = labelsOf(declarations, name).find(({ source }) => source.uri === definition.location.uri);
      return label
        ? [{ name, kind: "field", container: definition.name, location: label.source.locate(label.span) }]
        : [];
    });
    known.set(definition, symbols);
  }
  return symbols;
}
