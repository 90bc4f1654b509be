/** `vela-ls import`: prints the component definition for some manifests. */
import type { MappedText } from "../base/mapped-text";
import { messageOf } from "../base/problem";
import { guarded } from "../cue/engine/evaluator";
import { definitionNameFault, importManifests } from "../features/import";
import { readStream, uriOf } from "../host/disk";
import { Output } from "./output";
import { openProject } from "./project";
import { UsageError } from "./usage-error";

export interface ImportOptions {
  name?: string;
  json?: boolean;
}

const standardInput = "-";

/** Gives the exit code. */
export async function runImport(
  paths: readonly string[],
  { name, json = false }: ImportOptions,
  engineFolder: string,
): Promise<number> {
  const fault = name === undefined ? undefined : definitionNameFault(name);
  if (fault) throw new UsageError(`--name: ${fault}`);
  const onDisk = paths.filter((path) => path !== standardInput);
  const { core, workspace, roots } = await openProject(onDisk, {}, engineFolder);
  const output = new Output(workspace, "import", json, paths);

  output.reportUnreadable(roots);
  if (output.hasErrors) return output.finish();

  const sources = new Set<MappedText>();
  for (const path of new Set(paths)) {
    const files =
      path === standardInput
        ? [workspace.open(uriOf(path), await readStandardInput(), "yaml")]
        : workspace.filesWithin(uriOf(path));
    for (const { source, language } of files) if (language === "yaml") sources.add(source);
  }
  const [first, ...others] = sources;
  if (first === undefined) throw new UsageError(`There is no YAML or JSON in ${paths.join(", ")}.`);

  const { value, problems } = await guarded(first.locate({ start: 0, end: 0 }), () =>
    importManifests(core, [first, ...others], name),
  );
  const answer = value && { data: value.text, text: value.text };
  output.report(value?.uri ?? first.uri, value?.name ?? null, { value: answer, problems });
  return output.finish();
}

async function readStandardInput(): Promise<string> {
  const bytes = await readStream(process.stdin).catch((error: unknown) => {
    throw new UsageError(`The standard input: ${messageOf(error)}`);
  });
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError("The standard input is not UTF-8 text.");
  }
}
