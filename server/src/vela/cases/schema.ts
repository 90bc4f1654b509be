/** The fields of a case file, as JSON Schema. What depends on the definition is left open. */
import type { JsonObject } from "../../base/json";
import { flag, list, map, text } from "../application/schema-parts";
import { definitionKinds } from "../model";
import { casesVersion } from "./model";

function open(description: string): JsonObject {
  return { type: "object", description, additionalProperties: true };
}

function byKey(description: string): JsonObject {
  return { type: "object", description, additionalProperties: open("One object.") };
}

const properties = open("The values for the parameters of the definition that `type` names.");

export const componentSchema = map(
  "The component that the trait is put on.",
  {
    type: text("The name of a component definition."),
    name: text("The component's name, which templates read as `context.name`."),
    properties,
    traits: list(
      "Traits that come before the one under test.",
      map("One trait.", { type: text("The name of a trait definition."), properties }, "type"),
    ),
  },
  "type",
);

export const manifestSchema = map("The object that the trait is put on.", {
  apiVersion: text("The group and version of a manifest's API."),
  kind: text("The kind of a manifest."),
});

export const callSchema = map("One call.", {
  name: text("The field of the template that holds it."),
  call: text("The function, such as `kube.#Apply`."),
  effect: text("What the function does.", "pure", "read", "write", "flow"),
  arguments: { description: "Its `$params`, or the inputs of an `op` call." },
});

const expect = map(
  "What must come out. Maps match as subsets, lists item by item, and `null` expects absence.",
  {
    output: open("The workload, after a trait's patch."),
    outputs: byKey("The other objects, by their keys in `outputs`."),
    healthy: flag("The result of `healthPolicy`."),
    message: text("The result of `customStatus`, or a step's message."),
    details: open("The results of `details`."),
    calls: {
      description: "A list of all calls in order, or a map from the names of some to their arguments.",
    },
    error: text("A part of the error with which rendering or a status block fails."),
  },
);

export const caseSchema = map(
  "One set of inputs, and what they must give.",
  {
    name: text("What the case shows. Unique among the definition's cases in this file."),
    description: text("More about it, for people."),
    properties: open("The values for the definition's parameters."),
    context: open("Fields of `context` that differ from the sample's."),
    workload: {
      description: "What a trait is put on: a component with `type` and `properties`, or a manifest.",
    },
    returns: {
      type: "object",
      description: "What calls give back, by the field that holds each.",
      additionalProperties: true,
    },
    live: map("What the cluster adds. It is merged over the rendered objects for the status blocks.", {
      output: open("Merged over the workload."),
      outputs: byKey("Merged over the other objects, by their keys in `outputs`."),
    }),
    expect,
  },
  "name",
);

export const suiteSchema = map(
  "The cases of one definition.",
  {
    version: { type: "integer", description: "The version of this format.", enum: [casesVersion] },
    definition: text("The name of the definition under test."),
    kind: text("The definition's kind, for a name that several kinds have.", ...definitionKinds),
    cases: list("Each is a test, and an input for the preview.", caseSchema),
  },
  "version",
  "definition",
  "cases",
);
