/** Takes the definitions out of the chart's archive, in memory. No path in it ever reaches the disk. */
import { gunzipSync } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import { systemNamespace } from "../vela/built-in";
import { readVelaFile } from "../vela/read";
import type { LibraryItem } from "../workspace/library";

export const maxUnpackedBytes = 50 * 2 ** 20;

const definitionFile = /^(\.\/)?vela-core\/templates\/(defwithtemplate|definitions)\/[^/]+\.yaml$/;

export async function definitionsInChart(archive: Buffer): Promise<LibraryItem[]> {
  const definitions = (await definitionFilesIn(unpacked(archive))).flatMap((written) => {
    const text = written.replace(/^( {2}namespace: *)\{\{.*\}\}/gm, `$1${systemNamespace}`);
    return readVelaFile("", text, "yaml").definitions.map(({ kind, name }) => ({
      namespace: systemNamespace,
      kind,
      name,
      text,
    }));
  });
  if (definitions.length === 0) throw refusal("it has no definitions where the chart vela-core keeps them");
  return definitions;
}

function unpacked(archive: Buffer): Buffer {
  try {
    return gunzipSync(archive, { maxOutputLength: maxUnpackedBytes });
  } catch (error) {
    const isLarge = (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE";
    throw refusal(isLarge ? `it unpacks to more than ${maxUnpackedBytes / 2 ** 20} MB` : damaged);
  }
}

function definitionFilesIn(tar: Buffer): Promise<string[]> {
  return new Promise((resolve, reject) => {
    // The parser would unpack a second layer of gzip or zstd, with no limit.
    if (/^(1f8b|28b52ffd)/.test(tar.subarray(0, 4).toString("hex"))) throw refusal(damaged);
    const files: Buffer[][] = [];
    const parser = new Parser({ strict: true });
    parser.on("entry", (entry: ReadEntry) => {
      const fault = faultOf(entry);
      if (fault) reject(refusal(fault));
      if (fault || !definitionFile.test(entry.path)) return void entry.resume();
      const chunks: Buffer[] = [];
      files.push(chunks);
      entry.on("data", (chunk) => chunks.push(chunk));
    });
    parser.on("error", () => reject(refusal(damaged)));
    parser.on("end", () => resolve(files.map((chunks) => Buffer.concat(chunks).toString())));
    parser.end(tar);
  });
}

/** Helm packs plain files only, so an archive with anything else is not to be believed. */
function faultOf({ path, type }: ReadEntry): string | undefined {
  const name = JSON.stringify(path);
  if (/^[\\/]|^[a-z]:|(^|[\\/])\.\.([\\/]|$)/i.test(path))
    return `${name} would be written outside its folder`;
  return ["File", "OldFile", "Directory"].includes(type) ? undefined : `${name} is a link or a special file`;
}

const damaged = "it is damaged, or no .tgz file";

function refusal(reason: string): Error {
  return new Error(`The archive is refused: ${reason}.`);
}
