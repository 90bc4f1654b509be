import { type Json, listAt, stringAt } from "../base/json";
import type { Addon } from "../vela/environment";
import type { VelaFile } from "../vela/model";
import { readYaml } from "../yaml/read";
import { type Files, withAncestors } from "./files";

/** Marks a folder as an addon. */
export const addonMetadata = "metadata.yaml";

const ownParts = [addonMetadata, "template.cue", "parameter.cue", "resources"];
const ownCode = /^(template\.cue|parameter\.cue|resources\/.+\.cue)$/;

/** `files` is keyed by canonical URI, as is `uri`. */
export function addonOf(uri: string, files: ReadonlyMap<string, VelaFile>): Addon | undefined {
  const root = addonRootsOf(uri).find((each) => files.has(`${each}/${addonMetadata}`));
  if (root === undefined) return undefined;
  const code = [...files].filter(
    ([each]) => each.startsWith(`${root}/`) && ownCode.test(each.slice(root.length + 1)),
  );
  const parameters = files.get(`${root}/parameter.cue`) ?? files.get(`${root}/resources/parameter.cue`);
  return { parameters, code: code.map(([, file]) => file) };
}

/** Says of a file whether it is in the asker's own addon (0), in one that it depends on (1), or elsewhere (2). */
export function addonCircles(asker: string, files: ReadonlyMap<string, VelaFile>): (uri: string) => number {
  const metadataFor = (uri: string): VelaFile | undefined =>
    withAncestors(uri)
      .sort((a, b) => b.length - a.length)
      .map((folder) => files.get(`${folder}/${addonMetadata}`))
      .find(Boolean);
  const own = metadataFor(asker);
  if (own === undefined) return () => 2;
  const dependencies = listAt(contentOf(own), "dependencies").flatMap((each) => stringAt(each, "name") ?? []);
  return (uri) => {
    const other = metadataFor(uri);
    if (other === own) return 0;
    return other && dependencies.includes(stringAt(contentOf(other), "name") ?? "") ? 1 : 2;
  };
}

const contents = new WeakMap<VelaFile, Json>();

function contentOf(metadata: VelaFile): Json {
  const content = contents.get(metadata) ?? readYaml(metadata.source)[0]?.root?.value ?? {};
  contents.set(metadata, content);
  return content;
}

/** The other parts of each addon whose own code is at or below one of `roots`, which need not include them. */
export async function addonPartsAround(roots: readonly string[], disk: Files): Promise<string[]> {
  const parts: string[] = [];
  for (const folder of new Set(
    roots.flatMap((root) => addonRootsOf(root.endsWith(".cue") ? root : `${root}/any.cue`)),
  )) {
    const metadata = await disk.list(`${folder}/${addonMetadata}`, false, () => undefined);
    if (metadata.length > 0) parts.push(...ownParts.map((part) => `${folder}/${part}`));
  }
  return parts;
}

/** The folders in which this file would be an addon's own code, the nearest first. */
function addonRootsOf(uri: string): string[] {
  const slashes = [...uri.matchAll(/\//g)].map(({ index }) => index).reverse();
  return slashes.filter((index) => ownCode.test(uri.slice(index + 1))).map((index) => uri.slice(0, index));
}
