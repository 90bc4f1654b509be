/** `npm run build`: writes all of dist/. One part's failure does not keep the others from being written. */
import type { Metafile } from "esbuild";
import { messageOf } from "../server/src/base/problem";
import { buildEngine } from "./build-engine";
import { buildStandardLibrary } from "./build-stdlib";
import { buildKinds } from "./build-kinds";
import { bundle, bundleWebview } from "./bundle";
import { writeLicences } from "./licences";

async function main(): Promise<void> {
  const bundles = [
    bundle("client/src/extension.ts", "extension"),
    bundleWebview("application"),
    bundleWebview("graph"),
    bundleServer(),
  ];
  const engine = buildEngine();
  const results = await Promise.allSettled([...bundles, engine, buildKinds()]);
  for (const result of results) {
    if (result.status === "fulfilled") continue;
    if (!isPrintedByEsbuild(result.reason)) console.error(messageOf(result.reason));
    process.exitCode = 1;
  }
  if (process.exitCode) return;
  const { metafile, works } = await engine;
  writeLicences([...(await Promise.all(bundles)), metafile], works);
}

async function bundleServer(): Promise<Metafile> {
  buildStandardLibrary();
  return bundle("server/src/cli/main.ts", "vela-ls", {
    executable: true,
    requiredLate: ["codemirror-lang-hcl", "re2js"],
  });
}

function isPrintedByEsbuild(error: unknown): boolean {
  return error instanceof Error && "errors" in error && "warnings" in error;
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
