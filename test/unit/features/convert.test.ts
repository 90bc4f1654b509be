import assert from "node:assert/strict";
import { parse } from "yaml";
import { convert } from "../../../server/src/features/convert";
import { projectOf } from "../../support/core";

async function converted(name: string, text: string, index = 0) {
  const { core, file } = projectOf({ [name]: text });
  const { value, problems } = await convert(core, file.definitions[index]);
  assert.deepEqual(problems, []);
  return value!;
}

const cue = `// Copyright the authors.
//
// All rights shared.

import "strings"

// The name.
loud: {
	type: "trait"
	// For the catalog.
	description: "Shouts."
	labels: team: "web" // Who answers.
	attributes: {
		// No restart.
		podDisruptive: false
		status: customStatus: {
			// Always the same.
			message: "fine"
		}
	}
}

// The code.
template: {
	// In capitals.
	patch: metadata: labels: name: strings.ToUpper(context.name)
}
// The end.
`;

const yaml = `# Copyright the authors.
apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata:
  name: loud # Short.
  annotations:
    definition.oam.dev/description: "Not # a comment"
spec:
  appliesToWorkloads:
    # Only these.
    - deployments.apps
  # +patchKey=stray
  schematic:
    cue:
      template: | # The code.
        import "strings"

        // In capitals.
        #Name: strings.ToUpper(context.name)
        patch: metadata: labels: name: #Name
# The end.
`;

const commentsIn = (text: string) =>
  [...text.matchAll(/(?:\/\/|#) ([A-Z+][^\\\n]*)/g)].map((match) => match[1]).sort();

suite("conversion", () => {
  test("CUE comments stand at their fields in the YAML, which is still KubeVela's resource", async () => {
    const { text, data } = await converted("a.cue", cue);
    assert.deepEqual(parse(text), data);
    assert.deepEqual(commentsIn(text), commentsIn(cue));
    assert.match(text, /^# Copyright the authors.\n#\n# All rights shared.\n\napiVersion/);
    assert.match(text, /# For the catalog.\n +definition.oam.dev\/description/);
    assert.match(text, /# Who answers.\n +custom.definition.oam.dev\/team/);
    assert.match(text, /# No restart.\n +podDisruptive/);
  });

  test("YAML comments stand at their fields in the CUE", async () => {
    const { text } = await converted("a.yaml", yaml);
    assert.deepEqual(commentsIn(text), commentsIn(yaml));
    assert.match(text, /^\/\/ Copyright the authors.\n\nimport/);
    assert.match(text, /\/\/ Short.\n"?loud/);
    assert.match(text, /\/\/ The code.\ntemplate/);
    assert.match(text, /\/\/ Only these.\n\s+appliesToWorkloads/);
  });

  test("a round trip from CUE keeps the resource and each comment, once", async () => {
    const there = await converted("a.cue", cue);
    const back = await converted("a.yaml", there.text);
    assert.deepEqual(commentsIn(back.text), commentsIn(cue));
    assert.deepEqual((await converted("a.cue", back.text)).data, there.data);
  });

  test("a round trip from YAML keeps each comment, and none enters the resource", async () => {
    const back = await converted("a.cue", (await converted("a.yaml", yaml)).text);
    assert.deepEqual(commentsIn(back.text), commentsIn(yaml));
    assert.doesNotMatch(JSON.stringify(back.data), /Copyright|stray|The code|The end/);
  });

  test("each document of a stream takes only its own comments", async () => {
    const { text } = await converted("a.yaml", `${yaml}---\n${yaml.replaceAll("# ", "# Second ")}`, 1);
    assert.deepEqual(
      commentsIn(text).filter((each) => !each.startsWith("Second")),
      ["In capitals."],
    );
  });
});
