import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { readOutcome } from "../../../server/src/cluster/definition-outcome";
import { corpusMissing, corpusPath } from "../../support/corpus";
import { suiteNeeding } from "../../support/skip";

suiteNeeding("what the controller has made of a definition", corpusMissing, () => {
  test("is right after every event of the recording", async () => {
    const lines = readFileSync(corpusPath("streams/definition-schema.jsonl"), "utf8").trim().split("\n");
    const objects = new Map();
    const read = (kind: string, name: string) => Promise.resolve(objects.get(`${kind}/${name}`));
    /** For each apply, what could have been told as final. */
    const told: Set<string>[] = [];
    let subject, before;
    for (const { type, object } of lines.map((line) => JSON.parse(line))) {
      if (type === "ACTION") {
        subject = undefined;
        continue;
      }
      const key = `${object.kind}/${object.metadata.name}`;
      if (subject === undefined) {
        [subject, before] = [{ kind: object.kind, name: object.metadata.name }, objects.get(key)];
        told.push(new Set());
      }
      objects.set(key, object);
      const { outcome, isProvisional } = await readOutcome(read, subject, before);
      if (!isProvisional) told.at(-1)!.add(outcome.message);
    }
    const cause = 'has no schema: parameter.team: reference "strng" not found.';
    assert.deepEqual(
      told.map((each) => [...each]),
      [
        ["owner is now at revision owner-v1."],
        ["greet is now at revision greet-v1."],
        [`The revision broken-v1 ${cause}`],
        [`The revision owner-v2 ${cause} The cluster keeps an earlier schema.`],
        ["owner is now at revision owner-v3."],
        ["broken is now at revision broken-v2."],
      ],
    );
  });
});
