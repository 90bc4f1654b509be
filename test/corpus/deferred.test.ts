import assert from "node:assert/strict";
import fc from "fast-check";
import { formatPath } from "../../server/src/base/json";
import { diagnoseFile } from "../../server/src/features/diagnostics";
import { uriOf } from "../../server/src/host/disk";
import { readVelaFile } from "../../server/src/vela/read";
import { projectOn } from "../support/core";
import { corpusPath, corpusSuite } from "../support/corpus";

/* eslint-disable @typescript-eslint/no-explicit-any -- the tests reach into Applications freely */
type Path = (string | number)[];

function scalarsIn(value: any, path: Path): Path[] {
  if (typeof value !== "object" || value === null) return value === undefined ? [] : [path];
  return Object.entries(value).flatMap(([key, part]) =>
    scalarsIn(part, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

const isError = ({ severity }) => severity === "error";

/** Each gives the text of the Application, with one property of one component left for later. */
const deferrals = {
  "a Helm expression": (app: any, component: any, path: Path) => {
    path.slice(0, -1).reduce((each, key) => each[key], component)[path.at(-1)!] = "HELM";
    return JSON.stringify(app, null, 1).replace('"HELM"', "{{ .Values.a }}");
  },
  "an input": (app: any, component: any, path: Path) => {
    const holder = path.slice(0, -1).reduce((each, key) => each[key], component);
    if (!Array.isArray(holder)) delete holder[path.at(-1)!];
    (component.inputs ??= []).push({ from: "context.name", parameterKey: formatPath(path) });
    return JSON.stringify(app, null, 1);
  },
};

corpusSuite("a property that is left for later", function () {
  this.timeout(600_000);
  for (const [name, defer] of Object.entries(deferrals))
    test(`${name} brings no new error`, async () => {
      const folder = corpusPath("applications/1.11");
      const { core, workspace } = await projectOn([folder], [corpusPath("definitions/1.11")]);
      const problemsIn = (uri: string, text: string) => diagnoseFile(core, readVelaFile(uri, text, "yaml"));
      const all = workspace.filesWithin(uriOf(folder)).flatMap(({ source, applications }) =>
        applications.flatMap(({ form }) => {
          const app: any = form.node.value;
          return (app.spec?.components ?? []).flatMap((component: any, index: number) =>
            [
              ...scalarsIn(component.properties, ["properties"]),
              ...(component.traits ?? []).flatMap((trait: any, at: number) =>
                scalarsIn(trait.properties, ["traits", at, "properties"]),
              ),
            ].map((path) => ({ uri: source.uri, app, index, path })),
          );
        }),
      );
      const numRuns = Math.min(all.length, Number(process.env.VELA_RUNS ?? 30));
      const [cases] = fc.sample(fc.shuffledSubarray<any>(all, { minLength: numRuns, maxLength: numRuns }), {
        seed: 1,
        numRuns: 1,
      });
      const alarms = [];
      let judged = 0;
      for (const { uri, app, index, path } of cases!) {
        const copy = structuredClone(app);
        // Some errors are right: under a deploy step nothing supplies the made-up input, other steps ignore it,
        // and beside a trait the webhook wants a required property, whatever its input brings.
        const isWanted = (message: string) =>
          name === "an input" &&
          message.includes(`property ${formatPath(path.slice(path.indexOf("properties") + 1))} `) &&
          message.includes("webhook needs it for the trait");
        const problems = await problemsIn(uri, defer(copy, copy.spec.components[index], path));
        if (problems.some(({ message }) => message.includes("ignores the inputs"))) continue;
        judged++;
        const errors = problems
          .filter(isError)
          .filter(({ message }) => !message.includes("output named context.name") && !isWanted(message));
        if (errors.length > 0 && !(await problemsIn(uri, JSON.stringify(app, null, 1))).some(isError))
          alarms.push(`${uri.split("/").at(-1)} ${formatPath(path)}: ${errors[0]!.message}`);
      }
      assert.ok(judged > numRuns * 0.8, `${judged} of ${numRuns} were judged`);
      assert.deepEqual(alarms, []);
    });
});
