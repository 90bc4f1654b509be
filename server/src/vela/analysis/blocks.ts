/** The top-level fields that KubeVela reads from a piece of CUE. */
import { shapeOfText } from "../../cue/shapes/infer";
import { membersOf } from "../../cue/shapes/members";
import type { Shape } from "../../cue/shapes/shape";
import { isAtLeast } from "../version";
import type { Unit } from "./unit";

const objectWith = (metadataDoc: string): string => `{
  // The group and version of the object's kind, such as apps/v1.
  apiVersion: string
  // The kind of the object, such as Deployment.
  kind: string
  // ${metadataDoc}
  metadata?: {name?: string, namespace?: string, labels?: [string]: string, annotations?: [string]: string}
}`;

const object = objectWith(
  "KubeVela adds its own labels and the Application's, and a name and namespace where there are none.",
);

const parameter = `
// The properties that users can set, with their types and defaults.
parameter?: {...}`;

const output = (doc: string): string => `
// ${doc}
output: ${object}`;

const outputs = `
// More objects to apply, each under a key of its own. Status code finds them in context.outputs.
outputs?: [string]: ${object}`;

const addonOutputs = `
// More objects to apply with the addon, each under a key of its own.
outputs?: [string]: ${object}`;

const errs = `
// Messages that fail the render, if there are any.
errs?: [...string]`;

const patch = `
// What to merge into the workload. Values that differ conflict, and lists merge by position,
// unless a patchKey or patchStrategy comment says otherwise.
patch?: {...}`;

const patchOutputs = `
// What to merge into the outputs of the component and of the traits so far, by their keys.
patchOutputs?: [string]: {...}`;

const processing = `
// A request that is sent before the trait is applied.
processing?: {
  http: {
    method: string
    url: string
    request?: {body?: string, header?: [string]: string, trailer?: [string]: string}
    tls_config?: {...}
  }
  // Filled with the reply, which must be a JSON object.
  output?: {...}
}`;

const transform = `
// What the policy changes in the Application.
output?: {
  // The Application's components.
  components?: [...{...}]
  // The Application's workflow.
  workflow?: {...}
  // The Application's policies.
  policies?: [...{...}]
  // Labels for the Application.
  labels?: [string]: string
  // Annotations for the Application.
  annotations?: [string]: string
  // Data that templates read as context.custom.
  ctx?: {...}
}
// How the policy is run.
config?: {
  // Whether the policy applies.
  enabled: *true | bool
}`;

const isHealth = `
// Whether the objects are healthy. If it cannot be worked out, they are not.
isHealth: bool`;

const message = `
// The line of status that users see. If it cannot be worked out, it is empty.
message: string`;

const template = `
// The code that KubeVela evaluates. It does not see the metadata.
template: {...}`;

const known = new Map<string, Shape>();

export function blocksOf(unit: Unit): Shape {
  return sharedShape(declarationsFor(unit).join(""));
}

function sharedShape(text: string): Shape {
  const shape = known.get(text) ?? shapeOfText(text);
  known.set(text, shape);
  return shape;
}

/** What every object has, whatever its kind. */
export function anyObject(): Shape {
  return sharedShape(`${objectWith("The object's name, namespace, labels and annotations.")} & {...}`);
}

export function blockNames(unit: Unit): string[] {
  return membersOf(blocksOf(unit)).map(({ name }) => name);
}

function declarationsFor({ role, place, code, environment }: Unit): string[] {
  const since = (release: string, block: string): string =>
    isAtLeast(environment.version, release) ? block : "";
  if (role === "metadata") return [template];
  if (role === "healthPolicy") return [isHealth];
  if (role === "customStatus") return [message];
  switch (place) {
    case "component":
      return [output("The workload: the object that traits patch."), outputs, parameter, since("1.11", errs)];
    case "trait":
      return [patch, outputs, parameter, since("1.4", patchOutputs), since("1.3", errs), processing];
    case "policy":
      return [output("The object that the policy applies."), outputs, parameter, since("1.11", errs)];
    case "application-policy":
      return [transform, parameter];
    case "workflow-step":
      return [parameter];
    case "addon":
      if (code.uri.endsWith("/template.cue"))
        return [output("The Application that installs the addon."), addonOutputs];
      return code.uri.endsWith("/parameter.cue") ? [parameter] : [];
    default:
      return [];
  }
}
