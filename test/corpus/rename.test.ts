import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { applyEdits } from "../../server/src/base/edit";
import { isObject, type Json } from "../../server/src/base/json";
import { MappedText } from "../../server/src/base/mapped-text";
import { isDeclaration } from "../../server/src/cue/names";
import { elementOf, memberOf } from "../../server/src/cue/shapes/members";
import { type Shape, unknown } from "../../server/src/cue/shapes/shape";
import { locate, occurrencesIn } from "../../server/src/features/navigation/occurrences";
import { rename } from "../../server/src/features/rename";
import { parameterOf, unitsOf } from "../../server/src/vela/analysis/unit";
import { withStored } from "../../server/src/vela/definition/stored";
import { renderAlone } from "../../server/src/vela/render/alone";
import { readYaml } from "../../server/src/yaml/read";
import { projectOf } from "../support/core";
import { corpusFiles, corpusSuite } from "../support/corpus";

type Project = ReturnType<typeof projectOf>;

const runs = Number(process.env.VELA_RUNS ?? 15);
const suffix = "Renamed";

/** The properties as they must be written once a parameter of `shape` has the suffix. */
function respelt(data: Json, shape: Shape): Json {
  if (Array.isArray(data)) return data.map((each) => respelt(each, elementOf(shape)));
  if (!isObject(data)) return data;
  return Object.fromEntries(
    Object.entries(data).map(([old, value]) => {
      const key = shape.some(({ fields }) => fields?.has(old + suffix)) ? old + suffix : old;
      return [key, respelt(value, memberOf(shape, key)?.shape ?? unknown)];
    }),
  );
}

async function rendered({ core: { evaluator }, file }: Project, properties?: Json) {
  const given = properties && readYaml(MappedText.ofFile("given.json", JSON.stringify(properties)))[0].root;
  const { value, problems } = await withStored(evaluator, file.definitions[0], (stored) =>
    renderAlone(evaluator, stored, given || undefined),
  );
  const result = {
    objects: value?.objects.map(({ resource }) => resource),
    patched: value?.patched,
    calls: value?.calls?.map((call) => call.arguments),
    problems: problems.map(({ code }) => code),
  };
  return { properties: value?.properties ?? {}, result: JSON.stringify(result, undefined, 1) };
}

/** The declarations in the templates of the built-in definitions. */
function declarations() {
  return corpusFiles("definitions/1.11")
    .filter((path) => path.endsWith(".cue"))
    .flatMap((path) => {
      const project = projectOf({ "a.cue": readFileSync(path, "utf8") });
      const template = unitsOf(project.file, project.workspace).filter(({ role }) => role === "template");
      return template
        .flatMap(occurrencesIn)
        .filter(isDeclaration)
        .map((name) => ({ path, project, name }));
    });
}

corpusSuite("Rename on the corpus", function () {
  this.timeout(900_000);
  let all: ReturnType<typeof declarations>;
  suiteSetup(() => (all = declarations()));

  async function checkRenaming(isWanted: (name: (typeof all)[number]["name"]) => boolean) {
    const wanted = all.filter(({ name }) => isWanted(name));
    const [shuffled] = fc.sample(fc.shuffledSubarray(wanted, { minLength: wanted.length }), {
      seed: 1,
      numRuns: 1,
    });
    let done = 0;
    for (const { path, project, name } of shuffled) {
      const { start } = locate(name).span;
      const result = rename(project.file, start, project.workspace, name.text + suffix)!;
      if ("refusal" in result) continue;
      const renamed = projectOf({ "a.cue": applyEdits(project.file.source.text, result.edits) });
      const { properties } = await rendered(project);
      const { shape } = parameterOf(renamed.file.definitions[0], renamed.workspace);
      const before = await rendered(project, properties);
      const after = await rendered(renamed, respelt(properties, shape));
      // The name of a trait's output shows in a label.
      const unlabelled = after.result.replace(
        `/resource": "${name.text}${suffix}"`,
        `/resource": "${name.text}"`,
      );
      assert.equal(unlabelled, before.result, `${name.text} at offset ${start} of ${path}`);
      if (++done === runs) break;
    }
    assert.ok(done >= Math.min(runs, 5), `Only ${done} could be renamed.`);
  }

  test("a regular field, such as a parameter, leaves the rendered sample as it was", () =>
    checkRenaming(({ role, text }) => role === "label" && !/^[_#]/.test(text)));
  test("so does a hidden field or a definition", () =>
    checkRenaming(({ role, text }) => role === "label" && /^[_#]/.test(text)));
  test("so does a let, an alias or an import", () =>
    checkRenaming(({ role }) => role !== "label" && role !== "loop"));
  test("so does a loop variable", () => checkRenaming(({ role }) => role === "loop"));
});
