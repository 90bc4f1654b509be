/** Impact must name just the Applications that a plain render of all of them shows to differ. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { parseCue } from "../../server/src/cue/syntax/parser";
import { walk } from "../../server/src/cue/syntax/tree";
import { impactOf } from "../../server/src/features/impact";
import { candidatesIn } from "../../server/src/features/impact/users";
import { render } from "../../server/src/features/render";
import { uriOf } from "../../server/src/host/disk";
import { projectOn } from "../support/core";
import { corpusFiles, corpusPath, corpusSuite } from "../support/corpus";

const runs = Number(process.env.VELA_RUNS ?? 8);

/** By their kind, the texts that differ in one parameter. */
function editsOf(text: string) {
  const edits: { kind: string; title: string; text: string }[] = [];
  const start = text.search(/^\tparameter: /m);
  walk(parseCue(text), (node) => {
    if (node.kind !== "field" || start < 0 || node.start <= start + 1) return;
    const field = text.slice(node.start, node.end);
    const add = (kind: string, edited: string) => {
      const whole = text.slice(0, node.start) + edited + text.slice(node.end);
      if (edited !== field && /\n\t+$/.test(text.slice(0, node.start)))
        edits.push({ kind, title: `${kind}: ${field.split("\n")[0]}`, text: whole });
    };
    if (!/^\w+\??:/.test(field)) return;
    // A nested parameter is seldom set, so its removal would test little.
    if (/\n\t\t$/.test(text.slice(0, node.start))) add("removed", "");
    add("required", field.replace(/^(\w+)\?:/, "$1:"));
    add(
      "default",
      field
        .replace(/^(\w+: +\*)(\d+)(?= \| (int|number))/, (_, head, value) => `${head}${Number(value) + 1}`)
        .replace(/^(\w+: +\*)(true|false)/, (_, head, value) => `${head}${value === "false"}`)
        .replace(/^(\w+: +)\*("[^"]*" \| )(")/, "$1$2*$3"),
    );
  });
  return edits;
}

corpusSuite("the impact of edits to built-ins", function () {
  this.timeout(3_600_000);

  for (const kind of ["default", "removed", "required"])
    test(kind, async () => {
      const { core, workspace } = await projectOn(
        ["applications/1.11", "definitions/1.11"].map((each) => corpusPath(each)),
      );
      const applications = candidatesIn(workspace).map(({ application }) => application);
      const renderAll = async () => {
        const results = [];
        for (const each of applications) {
          const { value } = await render(core, each);
          results.push(value?.partial ? undefined : value?.data);
        }
        return results;
      };
      const original = await renderAll();
      const edits = corpusFiles("definitions/1.11").flatMap((path) => {
        const text = readFileSync(path, "utf8");
        const isRendered = /^\ttype: +"(component|trait)"/m.test(text);
        return isRendered ? editsOf(text).map((edit) => ({ ...edit, uri: uriOf(path) })) : [];
      });

      let affected = 0;
      const chosen = fc.shuffledSubarray(
        edits.filter((each) => each.kind === kind),
        { minLength: runs, maxLength: runs },
      );
      for (const { uri, title, text } of fc.sample(chosen, { seed: 7, numRuns: 1 })[0]) {
        const [before] = workspace.file(uri)!.definitions;
        const [after] = workspace.open(uri, text, "cue").definitions;
        const candidates = candidatesIn(workspace);
        const { value } = await impactOf(core, { before, after, against: "HEAD", candidates });
        const listed = value?.effects
          .filter(({ verdict }) => ["breaks", "restarts", "changes"].includes(verdict))
          .map(({ user }) => user.application.location.uri);
        const now = await renderAll();
        const differing = applications.filter((_, index) => !isDeepStrictEqual(original[index], now[index]));
        assert.deepEqual(listed?.sort(), differing.map(({ location }) => location.uri).sort(), title);
        affected += differing.length;
        await workspace.close(uri);
      }
      assert.ok(affected > 0);
    });
});
