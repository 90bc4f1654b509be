/** What belongs in the parts of a case that depend on its definition. */
import { type JsonPath, stringAt } from "../../base/json";
import { union } from "../../cue/shapes/combine";
import { shapeOfSchema } from "../../cue/shapes/from-schema";
import { dataMembersOf, memberOf } from "../../cue/shapes/members";
import { type Member, type Shape, unknown } from "../../cue/shapes/shape";
import { objectsInContext, renderedObjects } from "../../vela/analysis/objects";
import { type Unit, unitsOfDefinition } from "../../vela/analysis/unit";
import { callSchema, componentSchema, manifestSchema } from "../../vela/cases/schema";
import { entriesOf, settableFields, workloadOf } from "../../vela/cases/setting";
import type { Environment } from "../../vela/environment";
import type { Definition } from "../../vela/model";
import { nodeAt } from "../../yaml/navigate";
import type { YamlMap } from "../../yaml/node";
import { typeOf } from "../parameters/types";
import { listsField } from "../shapes";

/** `path` starts at the case. There is no answer where the format's schema says all that is known. */
export function expectedInCase(
  testCase: YamlMap,
  path: JsonPath,
  definition: Definition,
  environment: Environment,
): Shape | undefined {
  const template = templateOf(definition, environment);
  if (template === undefined) return undefined;
  switch (path.join(".")) {
    case "context":
      return contextOf(template);
    case "workload":
      return manifestOf(testCase, template) ?? workloadForm(testCase);
    case "returns":
      return structOf(callsOf(template, "$returns"));
    case "expect.calls":
      return union([
        structOf(callsOf(template, "$params")),
        shapeOfSchema({ type: "array", items: callSchema }),
      ]);
    case "live.output":
    case "expect.output":
      return definition.kind === "trait"
        ? patchedOf(testCase, template)
        : renderedObjects(template, "output");
    case "live.outputs":
    case "expect.outputs":
      return renderedObjects(template, "outputs");
    case "expect.details":
      return detailsOf(template);
    default:
      return undefined;
  }
}

function templateOf(definition: Definition, environment: Environment): Unit | undefined {
  return unitsOfDefinition(definition, environment).find(({ role }) => role === "template");
}

/** With these members, none of them required. */
function structOf(members: readonly Member[]): Shape {
  const fields = members.map(({ name, declarations, shape }) => {
    const optional = declarations.map((each) => ({ ...each, optional: true, value: () => shape }));
    return [name, optional] as const;
  });
  return [{ kind: "struct", fields: new Map(fields) }];
}

function contextOf({ place = "component", context }: Unit): Shape {
  return structOf(settableFields(place).flatMap(({ name }) => memberOf(context?.shape ?? [], name) ?? []));
}

/** An older `op` call has its inputs and results side by side, without `part`. */
function callsOf({ shapes, syntax }: Unit, part: "$params" | "$returns"): Member[] {
  return dataMembersOf(shapes.of(syntax)).flatMap((member) => {
    const { shape } = member;
    if (listsField(shape, part)) return { ...member, shape: memberOf(shape, part)?.shape ?? unknown };
    return listsField(shape, "#do") && !listsField(shape, "$params") ? member : [];
  });
}

function detailsOf({ siblings }: Unit): Shape | undefined {
  const details = siblings.get("details");
  const members = details && dataMembersOf(details.shapes.of(details.syntax));
  return members && structOf(members.filter(({ name }) => !name.startsWith("$")));
}

function workloadForm(testCase: YamlMap): Shape {
  const component = shapeOfSchema(componentSchema);
  return nodeAt(testCase, "workload", "type") ? component : union([component, shapeOfSchema(manifestSchema)]);
}

function manifestOf(testCase: YamlMap, { environment }: Unit): Shape | undefined {
  const written = workloadOf(testCase)?.node.value;
  const [apiVersion, kind] = [stringAt(written, "apiVersion"), stringAt(written, "kind")];
  return apiVersion && kind ? environment.kinds.shapeOf(apiVersion, kind) : undefined;
}

/** The workload that the case names, or else any that the trait applies to. */
function patchedOf(testCase: YamlMap, trait: Unit): Shape | undefined {
  const { environment } = trait;
  const workload = workloadOf(testCase);
  if (workload === undefined) return objectsInContext(trait, "output");
  const [entry] = entriesOf(workload);
  if (entry === undefined) return manifestOf(testCase, trait);
  const component = typeOf("component", entry, environment)?.definition;
  const template = component && templateOf(component, environment);
  return template && renderedObjects(template, "output");
}
