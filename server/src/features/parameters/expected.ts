/** What belongs at a path of an Application, a Policy, a Workflow or a case file. */
import { type Json, type JsonPath, objectAt, stringAt, valueAt } from "../../base/json";
import { union } from "../../cue/shapes/combine";
import { shapeOfSchema } from "../../cue/shapes/from-schema";
import { elementOf, memberOf } from "../../cue/shapes/members";
import { narrow } from "../../cue/shapes/narrow";
import { type Member, type Shape, unknown } from "../../cue/shapes/shape";
import type { Kinds } from "../../kubernetes/kinds";
import { documentSchemas } from "../../vela/application/document-schema";
import type { PropertySite } from "../../vela/application/sites";
import { definitionOf } from "../../vela/cases/lookup";
import { casesVersion } from "../../vela/cases/model";
import { suiteSchema } from "../../vela/cases/schema";
import type { Environment } from "../../vela/environment";
import { expectedInCase } from "../cases/expected";
import { patternOf } from "../paths";
import type { Document } from "./spot";
import { propertiesOf, typesOf } from "./types";

/** The values that are written on the way choose among alternatives. */
export function expectedAt(document: Document, path: JsonPath): Shape {
  const { environment, node, kind } = document;
  let shape = shapeOfSchema(kind === "Cases" ? suiteSchema : documentSchemas[kind]);
  for (const [index, step] of path.entries()) {
    const parent = path.slice(0, index);
    const site = step === "properties" ? document.siteAt(parent) : undefined;
    if (site) shape = expectedBy(site, environment);
    else if (typeof step === "number") shape = elementOf(shape);
    else {
      const written = valueAt(node.value, ...parent);
      shape =
        (memberOf(narrow(shape, written), step) ?? memberBeside(shape, written, step))?.shape ?? unknown;
    }
    shape =
      objectShape(document, [...parent, step], shape) ?? caseShape(document, [...parent, step]) ?? shape;
  }
  return shape;
}

function caseShape(
  { suite, environment }: Document,
  [section, index, ...inner]: JsonPath,
): Shape | undefined {
  if (suite && section === "version") return [{ kind: "int", literal: casesVersion }];
  const testCase = section === "cases" && typeof index === "number" ? suite?.cases[index] : undefined;
  const definition = suite && inner.length <= 2 ? definitionOf(suite, environment).value : undefined;
  return testCase && definition && expectedInCase(testCase.node, inner, definition, environment);
}

export function expectedBy(site: PropertySite, environment: Environment): Shape {
  return union(typesOf(site, environment).map((type) => propertiesOf(type, environment)));
}

/** The field that the last step of a path names. */
export function memberAt(document: Document, path: JsonPath): Member | undefined {
  const [key, parentPath] = [path.at(-1), path.slice(0, -1)];
  if (typeof key !== "string") return undefined;
  const parent = expectedAt(document, parentPath);
  return memberBeside(parent, valueAt(document.node.value, ...parentPath), key) ?? memberOf(parent, key);
}

/** The other keys choose among the alternatives. This one's value must not, or its own choices would shrink. */
function memberBeside(parent: Shape, written: Json | undefined, key: string): Member | undefined {
  return memberOf(narrow(parent, { ...objectAt(written), [key]: null }), key);
}

/** Where KubeVela's own types take a whole Kubernetes object. */
const objectPlaces = new Map([
  ["k8s-objects", "properties.objects.*"],
  ["raw", "properties"],
  ["apply-object", "properties.value"],
]);

/** In a property whose fields the definition leaves free, an object is known by its `apiVersion` and `kind`. */
function objectShape(document: Document, path: JsonPath, declared: Shape): Shape | undefined {
  const around = path.includes("properties") ? document.siteAround(path) : undefined;
  if (!around) return undefined;
  const { kinds } = document.environment;
  const places = around.site.targets.map(({ type }) => objectPlaces.get(type));
  const pattern = patternOf(around.inner);
  if (places.includes(`${pattern}.*`)) return [{ kind: "list", elements: [() => unnamedObject({}, kinds)] }];
  const isObject = places.includes(pattern);
  if (!isObject && declared.some(({ fields }) => fields?.size)) return undefined;

  const object = valueAt(document.node.value, ...path);
  const [apiVersion, kind] = [stringAt(object, "apiVersion"), stringAt(object, "kind")];
  const known = apiVersion && kind ? kinds.shapeOf(apiVersion, kind) : undefined;
  return known ?? (isObject ? unnamedObject(object, kinds) : undefined);
}

/** Each of `apiVersion` and `kind` has the values that go with the other. */
function unnamedObject(object: Json | undefined, kinds: Kinds): Shape {
  const all = kinds.all();
  const field = (own: "apiVersion" | "kind", other: "apiVersion" | "kind", description: string): Json => {
    const fitting = all.filter((each) => each[other] === stringAt(object, other));
    const values = (fitting.length > 0 ? fitting : all).map((each) => each[own]);
    return { type: "string", description, enum: [...new Set(values)] };
  };
  return shapeOfSchema({
    required: ["apiVersion", "kind"],
    properties: {
      apiVersion: field("apiVersion", "kind", "The group and version of the object's API."),
      kind: field("kind", "apiVersion", "The kind of the object."),
    },
  });
}
