import assert from "node:assert/strict";
import { readVelaFile, skimVelaFile } from "../../../server/src/vela/read";

const head = 'web: type: "component"\n';

const files = {
  "a plain definition": `import "strings"\n${head}template: {output: strings.ToUpper("a")}\n`,
  "a template that comes first": `template: {output: {}}\n${head}`,
  "two templates": `${head}template: {output: {}}\ntemplate: {parameter: {}}\n`,
  "a broken template": `${head}template: {output: {\n`,
  "status after the template": `${head}template: {output: {}}\nweb: attributes: status: healthPolicy: "isHealth: true"\n`,
  "the word in a string": `web: {\ndescription: """\ntemplate: no\n"""\ntype: "trait"\n}\ntemplate: {patch: {}}\n`,
  "the word as an unindented field": `web: {\ntype: "trait"\ntemplate: 1\nattributes: version: "1.2.3"\n}\ntemplate: {patch: {}}\n`,
  "a misspelt type": 'web: type: "componnet"\ntemplate: {output: {}}\n',
  "no definition": "template: {a: 1}\n",
};

suite("skimming a CUE file gives what reading it gives", () => {
  for (const [name, text] of Object.entries(files)) {
    test(`with ${name}`, () => {
      const skimmed = skimVelaFile("file:///a.cue", text, "cue");
      const plain = (file: typeof skimmed) => JSON.parse(JSON.stringify(file)) as unknown;
      assert.deepEqual(plain(skimmed), plain(readVelaFile("file:///a.cue", text, "cue")));
    });
  }
});
