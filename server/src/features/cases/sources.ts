/** The inputs of a new case, taken from a preview or from a part of an Application. */
import { type Json, type JsonObject, mergedOver } from "../../base/json";
import { type Span, touches } from "../../base/span";
import type { Refusable } from "../../protocol";
import { findDefinition } from "../../vela/application/resolve";
import { componentsOf, entriesOf, type Entry, factsOf } from "../../vela/application/spec";
import { withStored } from "../../vela/definition/stored";
import type { Application, Definition, DefinitionKind, VelaFile } from "../../vela/model";
import { splitType } from "../../vela/revision";
import type { Core } from "../core";
import type { ChosenCase } from "./chosen";
import { sceneOf } from "./scene";

export interface Source {
  readonly definition: Definition;
  /** All of a case but its name and `expect`. */
  readonly inputs: JsonObject;
  /** A name that would fit. */
  readonly name: string;
  readonly notes?: readonly string[];
}

export async function previewSource(
  core: Core,
  definition: Definition,
  chosen?: ChosenCase,
): Promise<Refusable<Source>> {
  if (chosen) {
    const { testCase, problems } = chosen;
    if (testCase === undefined || problems.length > 0)
      return { refusal: `The case cannot be read: ${problems[0]?.message}` };
    const fields = Object.entries(testCase.node.value).filter(([key]) => key !== "name" && key !== "expect");
    return { value: { definition, inputs: Object.fromEntries(fields), name: testCase.name || "draft" } };
  }
  const { value, problems } = await withStored(core.evaluator, definition, (stored) => sceneOf(core, stored));
  return value
    ? { value: { definition, inputs: { properties: value.rendered.properties }, name: "sample" } }
    : { refusal: `${definition.name} has no preview now. ${problems[0]?.message ?? ""}` };
}

export interface Part {
  readonly application: Application;
  readonly kind: DefinitionKind;
  readonly entry: Entry;
  readonly span: Span;
}

/** Each component, trait, policy and step that has a definition behind it. Helm's values are not known. */
export function partsOf({ applications }: VelaFile): Part[] {
  return applications
    .filter(({ form }) => !form.templated)
    .flatMap((application) =>
      entriesOf(application)
        .filter(({ entry }) => entry.type !== "")
        .map((each) => ({ ...each, application, span: each.entry.nodes[0].location.span })),
    );
}

/** Of the innermost part at `offset`. */
export function applicationSource({ environment }: Core, file: VelaFile, offset: number): Refusable<Source> {
  const part = partsOf(file)
    .filter(({ span }) => touches(span, offset))
    .sort((a, b) => b.span.start - a.span.start)[0];
  if (part === undefined) {
    return file.applications.some(({ form }) => form.templated)
      ? { refusal: "This Application is a Helm template, so its properties are not known." }
      : {
          refusal:
            "Put the cursor in a definition, or in a component, trait, policy or step of an Application.",
        };
  }
  const { application, kind, entry } = part;
  const { value: definition, problems } = findDefinition(environment, kind, {
    ...entry,
    type: splitType(entry.type).name,
  });
  if (definition === undefined) return { refusal: problems.map(({ message }) => message).join(" ") };

  const isEntry = ({ nodes }: Entry): boolean => nodes[0] === entry.nodes[0];
  const component = componentsOf(application).find(({ traits }) => traits.some(isEntry));
  const { name } = component ?? entry;
  const { namespace, labels, annotations } = factsOf(application);
  const context = withoutEmpty({
    name: kind === "workflow-step" ? undefined : name,
    appName: application.name,
    namespace,
    appLabels: labels,
    appAnnotations: mergedOver(annotations, { "kubectl.kubernetes.io/last-applied-configuration": null }),
  });
  const earlier = component?.traits.slice(0, component.traits.findIndex(isEntry)) ?? [];
  const workload = component && workloadOf(component, earlier);
  const inputs = withoutEmpty({ properties: entry.properties, context, workload });
  return { value: { definition, inputs, name: `${name || entry.type} in ${application.name}` } };
}

type Typed = Pick<Entry, "type" | "properties">;

export function workloadOf(component: Typed, earlierTraits: readonly Typed[]): JsonObject {
  const written = ({ type, properties }: Typed): JsonObject => withoutEmpty({ type, properties });
  return withoutEmpty({ ...written(component), traits: earlierTraits.map(written) });
}

/** Without the fields that are absent or empty. */
export function withoutEmpty(fields: Readonly<Record<string, Json | undefined>>): JsonObject {
  const isEmpty = (value: Json): boolean =>
    value === null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);
  return Object.fromEntries(
    Object.entries(fields).filter((field): field is [string, Json] => !isEmpty(field[1] ?? null)),
  );
}
