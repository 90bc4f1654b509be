/** What the `type` of a component, trait, policy or step can name. */
import { stringAt } from "../../base/json";
import { shapeOfSchema } from "../../cue/shapes/from-schema";
import { type Shape, unknown } from "../../cue/shapes/shape";
import { labelsOf } from "../../vela/analysis/attributes";
import { parameterOf } from "../../vela/analysis/unit";
import { internalTypes } from "../../vela/application/internal-types";
import { findDefinition } from "../../vela/application/resolve";
import type { PropertySite } from "../../vela/application/sites";
import type { Entry } from "../../vela/application/spec";
import { builtInTypes } from "../../vela/built-in";
import type { Environment } from "../../vela/environment";
import type { Definition, DefinitionKind } from "../../vela/model";
import { inlineCode, paragraphs, prose } from "../markdown";
import { descriptionOf, documentDefinition, documentRequired } from "./documentation";

export interface Type {
  readonly name: string;
  readonly kind: DefinitionKind;
  /** There is none for what the controller reads itself, or for a built-in one that is not at hand. */
  readonly definition?: Definition;
}

/** The chart's definition for the policy `env-binding` has another name, which is no type. */
const environmentPolicy = { type: "env-binding", definition: "envbinding" };

export function typeOf(kind: DefinitionKind, entry: Entry, environment: Environment): Type | undefined {
  const name = entry.type;
  const isEnvironment = kind === "policy" && name === environmentPolicy.type;
  const sought = isEnvironment ? { ...entry, type: environmentPolicy.definition } : entry;
  const definition = findDefinition(environment, kind, sought).value;
  const isKnown = definition || internalTypes(kind).has(name) || builtInTypes[kind].has(name);
  return isKnown ? { name, kind, definition } : undefined;
}

/** A patch has one for each type of component that it changes. */
export function typesOf({ kind, targets }: PropertySite, environment: Environment): Type[] {
  const byName = new Map(targets.map((entry) => [entry.type, entry]));
  return [...byName.values()].flatMap((entry) => typeOf(kind, entry, environment) ?? []);
}

const typesOfList = new WeakMap<readonly Definition[], readonly Type[]>();

export function allTypes(kind: DefinitionKind, from: string, environment: Environment): readonly Type[] {
  const definitions = environment.list(kind, from);
  const types = typesOfList.get(definitions) ?? typesAmong(kind, definitions);
  typesOfList.set(definitions, types);
  return types;
}

function typesAmong(kind: DefinitionKind, definitions: readonly Definition[]): Type[] {
  const types = definitions.map((definition): Type => {
    const isEnvironment = kind === "policy" && definition.name === environmentPolicy.definition;
    return { name: isEnvironment ? environmentPolicy.type : definition.name, kind, definition };
  });
  const names = new Set(types.map(({ name }) => name));
  // Once most of the chart is at hand, a name that it lacks is one that its version does not have.
  const missing = [...builtInTypes[kind]].filter((name) => !names.has(name));
  const lacksChart = missing.length * 2 > builtInTypes[kind].size;
  const others = new Set([...internalTypes(kind).keys(), ...(lacksChart ? missing : [])]);
  return [...types, ...[...others].filter((name) => !names.has(name)).map((name) => ({ name, kind }))];
}

export function propertiesOf({ name, kind, definition }: Type, environment: Environment): Shape {
  if (definition) return parameterOf(definition, environment).shape;
  const schema = internalTypes(kind).get(name);
  return schema ? shapeOfSchema(schema) : unknown;
}

export function isAtHand({ name, kind, definition }: Type): boolean {
  return definition !== undefined || internalTypes(kind).has(name);
}

export function isDeprecated({ name, kind, definition }: Type): boolean {
  if (kind === "policy" && name === environmentPolicy.type) return true;
  const labels = definition ? labelsOf(definition) : {};
  return Object.entries(labels).some(([key, value]) => /(^|\/)deprecated$/.test(key) && value === "true");
}

export function describeType({ name, kind, definition }: Type): string | undefined {
  if (definition) return descriptionOf(definition);
  return (
    stringAt(internalTypes(kind).get(name), "description") ??
    "Comes with KubeVela. Its definition is not at hand, so its properties are unknown."
  );
}

export function documentType(type: Type, environment: Environment): string {
  const { name, kind, definition } = type;
  const text = definition
    ? documentDefinition(definition, environment)
    : paragraphs(
        `${inlineCode(name)} · ${kind.replace("-", " ")}`,
        prose(describeType(type) ?? ""),
        documentRequired(propertiesOf(type, environment)),
        isAtHand(type) ? "Built into KubeVela's controller" : undefined,
      );
  return paragraphs(isDeprecated(type) ? "**Deprecated**" : undefined, text);
}
