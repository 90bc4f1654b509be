import assert from "node:assert/strict";
import Ajv, { type ValidateFunction } from "ajv";
import { parse } from "yaml";
import { applicationSchema, definitionsAtHand } from "../../../server/src/features/application-schema";
import { projectOf } from "../../support/core";
import { application, definition, pod } from "../../support/sources";

const odd = definition(
  "component",
  "odd.one",
  `output: {apiVersion: "v1", kind: "Note", spec: parameter}
  parameter: {
    note?: string | null
    size?: *1 | number | string
    ratio?: >0 & <1
    word?: =~"(?i)^a" & !~"(?i)z"
    source?: close({url: string}) | close({path: string})
    tags: [...string]
    limits: {cpu: *1 | int}
    version: "v1"
    volume?: {
      type: *"disk" | "share"
      if type == "disk" {id: int, size: int}
      if type == "share" {id: string}
    }
  }`,
);
const needing = (kind: string) =>
  definition(kind, "needy", "parameter: {\n// +usage=How many\ncount: int\n}");

suite("the Application schema", () => {
  let validate: ValidateFunction;
  suiteSetup(async () => {
    const needy = ["trait", "policy", "workflow-step"].map((kind) => [`${kind}.cue`, needing(kind)]);
    const { core, file } = projectOf({ "pod.cue": pod, "odd.cue": odd, ...Object.fromEntries(needy) });
    const { value } = await applicationSchema(core, definitionsAtHand(core.environment, file.source.uri));
    validate = new Ajv({ strictTypes: false }).compile(value);
  });

  const check = (cases: Record<string, boolean>, spec = (text: string) => text) => {
    const verdicts = Object.keys(cases).map((text) => [
      text,
      validate(parse(application(` {${spec(text)}}`))),
    ]);
    assert.deepEqual(Object.fromEntries(verdicts), cases);
  };

  test("type chooses the properties of a component", () =>
    check(
      {
        "type: pod, properties: {image: a}": true,
        "type: pod@v1.2, properties: {image: a, mode: safe}": true,
        "type: pod@v1, properties: {image: 1}": false,
        "type: pod, properties: {image: a, mode: slow}": false,
        "type: pod, properties: {priority: 1}": false,
        "type: pod": false,
        "type: odd.one, properties: null, traits: null": true,
        "type: oddXone": false,
        "type: webservice": true,
      },
      (text) => `components: [{name: a, ${text}}]`,
    ));

  for (const [place, spec] of Object.entries({
    trait: "components: [{name: a, type: odd.one, traits: [ENTRY]}]",
    policy: "components: [], policies: [ENTRY]",
    step: "components: [], workflow: {steps: [ENTRY]}",
    "sub-step": "components: [], workflow: {steps: [{type: step-group, subSteps: [ENTRY]}]}",
  })) {
    test(`type chooses the properties of a ${place}`, () =>
      check({ "count: 1": true, "count: one": false, "": false }, (text) =>
        spec.replace("ENTRY", `{type: needy, properties: {${text}}}`),
      ));
  }

  test("OpenAPI's dialect is translated", () =>
    check(
      {
        "note: null": true,
        "note: 1": false,
        "size: 2": true,
        "size: 1Gi": true,
        "size: true": false,
        "ratio: 0.5": true,
        "ratio: 0": false,
        "ratio: 1": false,
        "word: Abc": true,
        "source: {path: a}": true,
        "source: {}": false,
        "volume: {type: share, id: a}": true,
        "volume: {id: 1, size: 1}": true,
        "volume: {id: true}": false,
      },
      (text) => `components: [{name: a, type: odd.one, properties: {${text}}}]`,
    ));

  test("what an input or an override may supply is not demanded, but still has its type", () => {
    const inputs = "inputs: [{from: b, parameterKey: image}]";
    const bare = "components: [{name: a, type: pod}]";
    check({
      [`components: [{name: a, type: pod, ${inputs}}]`]: true,
      [`components: [{name: a, type: pod, ${inputs}, properties: {mode: slow}}]`]: false,
      [`components: [{name: a, type: pod, ${inputs}}, {name: b, type: pod}]`]: false,
      [`${bare}, policies: [{type: override, properties: {}}]`]: true,
      [`${bare}, policies: [{type: topology, properties: {}}]`]: false,
      [`${bare}, workflow: {steps: [{type: apply-component, ${inputs}}]}`]: true,
      [`components: [], workflow: {steps: [{type: needy, ${inputs}}]}`]: true,
    });
  });

  test("descriptions are kept", () =>
    assert.match(JSON.stringify(validate.schema), /"description":"How many"/));
});
