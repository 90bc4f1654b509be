import assert from "node:assert/strict";
import fc from "fast-check";
import { MappedText } from "../../../server/src/base/mapped-text";
import { readCueFile } from "../../../server/src/vela/read/cue-form";
import { skimCueFile } from "../../../server/src/vela/read/skim";
import { mutationsOf } from "../../support/cue-tree";

const head = 'web: type: "component"\n';

const files = {
  "a plain definition": `import "strings"\n${head}template: {output: strings.ToUpper("a")}\n`,
  "a template that comes first": `template: {output: {}}\n${head}`,
  "two templates": `${head}template: {output: {}}\ntemplate: {parameter: {}}\n`,
  "a broken template": `${head}template: {output: {\n`,
  "status after the template": `${head}template: {output: {}}\nweb: attributes: status: healthPolicy: "isHealth: true"\n`,
  "the word in a string": `web: {\ndescription: """\ntemplate: no\n"""\ntype: "trait"\n}\ntemplate: {patch: {}}\n`,
  "the word as an unindented field": `web: {\ntype: "trait"\ntemplate: 1\nattributes: version: "1.2.3"\n}\ntemplate: {patch: {}}\n`,
  "a template that ends the file": `import "strings"\n${head}template: {\n\toutput: strings.ToUpper("a")\n}\n`,
  "status that ends the file": `${head}template: {\n}\nweb: attributes: status: {\n\tcustomStatus: "message: 1"\n}\n`,
  "a second template that ends the file": `${head}template: {\n\toutput: {}\n}\ntemplate: {\n\tparameter: {}\n}\n`,
  "an indented template before the last": `${head} template: {a: 1}\ntemplate: {\n\toutput: {}\n}\n`,
  "a template that is a conjunction": `${head}template: {\n\ta: 1\n} & {\n\tb: 1\n}\n`,
  "a last brace inside a string": `${head}template: {\n\ta: """\n}`,
  "a half-typed template": `${head}template: {\n\toutput: parameter.\n}\n`,
  "a misspelt type": 'web: type: "componnet"\ntemplate: {output: {}}\n',
  "no definition": "template: {a: 1}\n",
};

const small = `import "list"
web: {
	type: "component"
	attributes: status: healthPolicy: "isHealth: true"
}
template: {
	output: {a: [for b in parameter.c {"\\(b)"}]}
	// A remark.
	parameter: c: [...int]
}
`;

/** The template comes first, as for a hover, so that the whole file is parsed only after it. */
function assertAlike(text: string) {
  const source = MappedText.ofFile("file:///a.cue", text);
  const plain = (file: ReturnType<typeof readCueFile>) =>
    JSON.parse(JSON.stringify([file.definitions[0]?.template, file])) as unknown;
  assert.deepEqual(plain(skimCueFile(source)), plain(readCueFile(source)));
}

suite("skimming a CUE file gives what reading it gives", () => {
  for (const [name, text] of Object.entries(files)) test(`with ${name}`, () => assertAlike(text));

  test("after any edit that leaves the metadata readable", () => {
    const edited = mutationsOf(small).filter(
      (text) => readCueFile(MappedText.ofFile("file:///a.cue", text)).definitions.length > 0,
    );
    fc.assert(fc.property(edited, assertAlike), { seed: 1, numRuns: Number(process.env.VELA_RUNS ?? 2000) });
  });

  test("and the definition too, where a stray brace in the template hides it", () => {
    const text = ' web: {\n type: "component"\n}\ntemplate: { {\n\toutput: {}\n}\n';
    const form = skimCueFile(MappedText.ofFile("file:///a.cue", text)).definitions[0]?.form;
    assert.ok(form?.language === "cue");
    assert.equal(form.syntax.end, text.length);
  });
});
