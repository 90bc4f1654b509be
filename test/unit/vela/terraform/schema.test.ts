import assert from "node:assert/strict";
import { objectAt } from "../../../../server/src/base/json";
import { MappedText } from "../../../../server/src/base/mapped-text";
import { terraformSchema, unfetchedTerraformSchema } from "../../../../server/src/vela/terraform/schema";

function schemaOf(hcl: string) {
  const file = `prefix ${hcl}`;
  const source = MappedText.ofFile("file:///a.yaml", file).slice({ start: 7, end: file.length });
  const { value, problems } = terraformSchema(source);
  return {
    value,
    a: objectAt(value, "properties", "a"),
    problems: problems.map(({ code, location: { span } }) => `${code} ${file.slice(span.start, span.end)}`),
  };
}

suite("the schema of a Terraform module", () => {
  const described = {
    "type = bool": { type: "boolean" },
    'type = "list"': { type: "array" },
    "type = set(string)": { type: "array" },
    "type = map(any)": { type: "object" },
    "type = any\ndefault = []": { type: "array", default: [] },
    "default = 0": { type: "number", default: 0 },
    "default = null": { type: "string" },
    'description = "Size"': { type: "string", description: "Size" },
  };
  for (const [body, schema] of Object.entries(described)) {
    test(`describes ${JSON.stringify(body)}`, () => {
      const { a, problems } = schemaOf(`variable a {\n${body}\n}`);
      assert.deepEqual([a, problems], [{ title: "a", ...schema }, []]);
    });
  }

  const unavailable = {
    "default = true": ["a", { type: "boolean", default: true }],
    'type = any\ndefault = "x"': ["a", { default: "x" }],
    "type = set": ["a", {}],
    "default = var.b": ["var.b", { type: "string" }],
  } as const;
  for (const [body, [place, schema]] of Object.entries(unavailable)) {
    test(`warns of ${JSON.stringify(body)}, and describes what it can`, () => {
      const { a, problems } = schemaOf(`variable a {\n${body}\n}`);
      assert.deepEqual([a, problems], [{ title: "a", ...schema }, [`schema-unavailable ${place}`]]);
    });
  }

  test("warns of faulty outputs and labels", () =>
    assert.deepEqual(schemaOf("output b { description = f(1) }\nresource c {}").problems, [
      "schema-unavailable f(1)",
      "schema-unavailable resource",
    ]));

  test("keeps the variables beside a syntax error", () => {
    const { a, problems } = schemaOf("variable b { default = }\nvariable a {}");
    assert.deepEqual([a, problems], [{ title: "a", type: "string" }, ["syntax-error ="]]);
  });

  test("replaces a variable by an added property, which stays required", () =>
    assert.deepEqual(schemaOf("variable region { type = number }").value, {
      ...unfetchedTerraformSchema(),
      required: ["region"],
    }));
});
