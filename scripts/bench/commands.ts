/** `vela-ls` against `vela`, each from a cold start. */
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { race, run, timer } from "./processes";
import type { Row } from "./report";
import { builtIns, type Command, corpus, type Setting, velaLs } from "./setting";

export const gatewayApplication = path.join(corpus, "applications/1.11/doc-gateway.yaml");

export function dryRun(vela: string, application: string, definitions: string): Command {
  return [vela, "dry-run", "--offline", "-f", application, "-d", definitions];
}

export function coldRender(setting: Setting): Row[] {
  const { vela } = setting;
  const [ours, value] = race(
    9,
    timer(setting, [...velaLs, "render", gatewayApplication, "--defs", builtIns], "kind: Ingress"),
    vela ? timer(setting, dryRun(vela, gatewayApplication, builtIns), "kind: Ingress") : undefined,
  );
  const work = "One render, cold, with the 91 definitions";
  return [{ work, ours, against: { name: "`vela dry-run`", value }, target: 1 }];
}

/** One command of ours for each set of definitions. `vela` runs once for each Application, which takes minutes. */
export function allApplications(setting: Setting): Row[] {
  const { vela } = setting;
  const sets = applicationSets(setting);
  const timers = sets.map(({ files, definitions }) =>
    timer(
      setting,
      [...velaLs, "render", "--json", ...files, "--defs", definitions],
      '"result":',
      files.length,
    ),
  );
  const [ours] = race(3, () => sum(timers.map((time) => time())), undefined);
  const runs = vela
    ? sets.flatMap(({ files, definitions }) =>
        files.map((file) => run(setting, dryRun(vela, file, definitions))),
      )
    : [];
  const count = sum(sets.map(({ files }) => files.length));
  if (vela && runs.filter(({ succeeded }) => succeeded).length < count * 0.9)
    throw new Error(`vela failed on too many Applications:\n${runs.at(-1)?.stderr}`);
  const value = vela ? sum(runs.map(({ milliseconds }) => milliseconds)) : undefined;
  const work = `Rendering all ${count} corpus Applications`;
  return [{ work, ours, against: { name: "a `vela dry-run` each", value }, target: 0.1 }];
}

export function schemas(setting: Setting): Row[] {
  const { vela } = setting;
  const vet = vela && timer(setting, [vela, "def", "vet", path.join(builtIns, "webservice.cue")], "succeed");
  const [ours, value] = race(
    3,
    timer(setting, [...velaLs, "schema", "--json", builtIns], '"result":', 91),
    vet ? () => sum(Array.from({ length: 20 }, vet)) : undefined,
  );
  const work = "The schemas of the 91 definitions, cold";
  return [{ work, ours, against: { name: "20 × `vela def vet`", value }, target: 1 }];
}

export function explore(setting: Setting): Row[] {
  const command: Command = [...velaLs, "explore", "--json", path.join(builtIns, "webservice.cue")];
  const [ours] = race(5, timer(setting, command, '"reached":'), undefined);
  return [
    { work: "Exploring `webservice`, cold", ours, against: { name: "the limit", value: 3000 }, target: 1 },
  ];
}

/** `vela` takes one folder of definitions, so each set's are copied into one, where the first of a name wins. */
function applicationSets(setting: Setting): { files: string[]; definitions: string }[] {
  const sets = new Map<string, string[]>();
  for (const line of readFileSync(path.join(corpus, "expected/renders.jsonl"), "utf8").trim().split("\n")) {
    const { application, definitions } = JSON.parse(line) as { application: string; definitions: string[] };
    sets.set(definitions.join(), [...(sets.get(definitions.join()) ?? []), path.join(corpus, application)]);
  }
  return [...sets].map(([folders, files]) => ({
    files,
    definitions: setting.folderOf(folders.split(",").toReversed().flatMap(filesIn)),
  }));
}

function filesIn(folder: string): [name: string, text: string][] {
  return readdirSync(path.join(corpus, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name, parentPath }) => [name, readFileSync(path.join(parentPath, name), "utf8")]);
}

function sum(values: readonly number[]): number {
  return values.reduce((total, each) => total + each, 0);
}
