import type { Addon } from "../vela/environment";
import type { VelaFile } from "../vela/model";

/** Marks a folder as an addon. */
export const addonMetadata = "metadata.yaml";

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

/** The folders in which this file would be an addon's own code, the nearest first. */
export function addonRootsOf(uri: string): string[] {
  const slashes = [...uri.matchAll(/\//g)].map(({ index }) => index).reverse();
  return slashes.filter((index) => ownCode.test(uri.slice(index + 1))).map((index) => uri.slice(0, index));
}
