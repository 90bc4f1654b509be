/** `npm run build`: writes all of dist/. One part's failure does not keep the others from being written. */
import { messageOf } from "../server/src/base/problem";
import { buildEngine } from "./build-engine";
import { buildStandardLibrary } from "./build-stdlib";
import { buildKinds } from "./build-kinds";
import { bundle, bundleWebview } from "./bundle";

async function main(): Promise<void> {
  const results = await Promise.allSettled([
    bundle("client/src/extension.ts", "extension"),
    bundleWebview("application"),
    bundleWebview("graph"),
    bundleServer(),
    buildEngine(),
    buildKinds(),
  ]);
  for (const result of results) {
    if (result.status === "fulfilled") continue;
    if (!isPrintedByEsbuild(result.reason)) console.error(messageOf(result.reason));
    process.exitCode = 1;
  }
}

async function bundleServer(): Promise<void> {
  buildStandardLibrary();
  await bundle("server/src/cli/main.ts", "vela-ls", { executable: true });
}

function isPrintedByEsbuild(error: unknown): boolean {
  return error instanceof Error && "errors" in error && "warnings" in error;
}

void main();
