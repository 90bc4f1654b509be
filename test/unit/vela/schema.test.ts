import assert from "node:assert/strict";
import fc from "fast-check";
import { parameterSchema } from "../../../server/src/vela/schema";
import { applyCommentTags } from "../../../server/src/vela/schema/comment-tags";
import { generate } from "../../../server/src/vela/schema/generator";
import { engine } from "../../support/engine";
import { parameterBlocks } from "./parameter-blocks";

const schemaOf = (template: string) => engine.run((cue) => parameterSchema(cue, template));

/** Checks the schema of the field `a`, which must come without a fault. */
async function checkField(declaration: string, expected: object) {
  const { schema, faults } = await schemaOf(`parameter: {\n${declaration}\n}`);
  assert.deepEqual(
    { properties: schema?.properties, faults },
    { properties: { a: { title: "a", ...expected } }, faults: [] },
  );
}

/** Checks the one fault, at `$0`, which keeps KubeVela from storing a schema, and the fields described despite it. */
async function checkFault(marked: string, message: RegExp, fields: Record<string, object>) {
  const { schema, faults } = await schemaOf(marked.replace("$0", ""));
  const offset = Buffer.from(marked).indexOf("$0");
  assert.deepEqual(
    faults.map(({ position, stored }) => ({ position, stored })),
    [{ position: { file: "template", offset }, stored: false }],
  );
  assert.match(faults[0]!.message, message);
  const titled = Object.entries(fields).map(([title, field]) => [title, { title, ...field }]);
  assert.deepEqual(schema?.properties, Object.fromEntries(titled));
}

const integer = { type: "integer" };

suite("parameter schema", () => {
  test("without `parameter` it is an empty object", async () =>
    assert.deepEqual(await schemaOf("output: {}"), { schema: { type: "object" }, faults: [] }));

  test("a field with a default is still required", async () =>
    assert.deepEqual((await schemaOf("parameter: {a: *1 | int, b?: int, c!: int}")).schema?.required, [
      "a",
      "c",
    ]));

  test("an enum has its default first", () =>
    checkField(`a: "x" | *"y"`, { type: "string", enum: ["y", "x"], default: "y" }));

  test("a null default is dropped", () =>
    checkField("a: *null | string", { type: "string", nullable: true }));

  test("bounds come from the generator", () =>
    checkField("a: int & >0", { ...integer, minimum: 0, exclusiveMinimum: true }));

  test("tags leave the description", () =>
    checkField("// Note.\n// +usage=How many.\n// +immutable\n// +short=n\na: int", {
      ...integer,
      description: "How many.",
      "x-immutable": true,
    }));

  test("tags stay, and titles are missing, inside a map", () =>
    checkField("a: [string]: {\n// +usage=B\nb?: int}", {
      type: "object",
      additionalProperties: { type: "object", properties: { b: { ...integer, description: "+usage=B" } } },
    }));

  test("an undecided `parameter` collapses, and is stored so", async () => {
    const { schema, faults } = await schemaOf(`parameter: {t: "a" | "b", if t == "a" {x: int}}`);
    assert.deepEqual([schema, faults.map(({ stored }) => stored)], [{ type: "object" }, [true]]);
  });

  test("a syntax error gives no schema", async () => {
    const { schema, faults } = await schemaOf("parameter: {a: ]}");
    assert.deepEqual([schema, faults[0]?.stored], [undefined, false]);
  });

  test("the walk equals CUE's generator", () =>
    fc.assert(
      fc.asyncProperty(parameterBlocks, (template) =>
        engine.run(async (cue) => {
          const { schema, faults } = await parameterSchema(cue, template);
          const compiled = await cue("compile", {
            name: "whole",
            text: `${template}\ncontext: name: string`,
          });
          const { value } = await cue("lookup", { value: compiled.value!, path: ["parameter"] });
          const whole = compiled.errors.length > 0 ? undefined : (await generate(cue, value!)).schema;
          assert.equal(faults.length > 0, whole === undefined);
          if (whole !== undefined)
            assert.deepEqual(withoutRepeats(schema), withoutRepeats(applyCommentTags(whole)));
        }),
      ),
      { seed: 1, numRuns: 200 },
    ));
});

/** The generator repeats some entries of an enum. */
function withoutRepeats(schema: unknown) {
  return JSON.parse(JSON.stringify(schema, (key, value) => (key === "enum" ? [...new Set(value)] : value)));
}

suite("parameter schema, where KubeVela gives up", () => {
  test("an unused import", () =>
    checkFault(`// é\nimport $0"strings"\nparameter: a: int`, /"strings" is not used/, { a: integer }));

  test("a package that only templates have", () =>
    checkFault(`import $0"vela/base64"\nb: base64.#Encode\nparameter: a: int`, /packages of workflow steps/, {
      a: integer,
    }));

  test("list arithmetic outside `parameter`", () =>
    checkFault("b: $0[1] + [2]\nparameter: a: int", /list\.Concat/, { a: integer }));

  test("list arithmetic in `parameter`", () =>
    checkFault("parameter: {a: int, b: $0[1] + [1]}", /list\.Concat/, {
      a: integer,
      b: { type: "array", default: [1, 1], items: { ...integer, enum: [1] }, minItems: 2, maxItems: 2 },
    }));

  test("an unknown name", () =>
    checkFault("b: $0nope\nparameter: a: int", /"nope" not found/, { a: integer }));

  test("an unused `let`", () => checkFault("$0let b = 1\nparameter: a: int", /unreferenced/, { a: integer }));

  test("a string that must not be empty", () =>
    checkFault(`parameter: {$0a: string & !="", b: int}`, /`parameter.a` uses `!=`/, {
      a: { type: "string", minLength: 1 },
      b: integer,
    }));

  test("a default beside several bounds", () =>
    checkFault("parameter: $0a: *1 | int & >=1", /joins constraints .* cannot express\.$/, {
      a: { ...integer, default: 1, minimum: 1 },
    }));

  test("a default beside a type that stands for bounds", () =>
    checkFault("parameter: $0a: *1 | uint8", /joins constraints .* is short for such constraints/, {
      a: { ...integer, default: 1, minimum: 0, maximum: 255 },
    }));

  test("a fixed list", () =>
    checkFault("parameter: $0a: [int, ...int]", /fixed elements/, {
      a: { type: "array", items: integer, minItems: 1 },
    }));

  test("recursion", () =>
    checkFault("#Node: {$0next?: #Node}\nparameter: a: #Node", /`parameter.a.next` contains itself/, {
      a: { type: "object", properties: { next: { title: "next", type: "object" } } },
    }));

  test("a condition on a field without a default", () =>
    checkFault(`parameter: $0a: {on: bool, if on {n: int}}`, /depend on a value without a default/, {
      a: {
        type: "object",
        required: ["on"],
        properties: { on: { title: "on", type: "boolean" }, n: { title: "n", ...integer } },
      },
    }));

  test("a field beside an embedded definition in a list", () =>
    checkFault("#Base: {}\nparameter: a: [...{#Base, $0n?: int}]", /embedded definition/, {
      a: { type: "array", items: { type: "object", properties: { n: { title: "n", ...integer } } } },
    }));
});
