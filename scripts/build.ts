/** `npm run build`: writes all of dist/. One part's failure does not keep the others from being written. */
import { messageOf } from "../server/src/base/problem";
import { buildEngine } from "./build-engine";
import { bundle } from "./bundle";

async function main(): Promise<void> {
  const results = await Promise.allSettled([
    bundle("client/src/extension.ts", "extension"),
    bundle("server/src/cli/main.ts", "vela-ls", { executable: true }),
    buildEngine(),
  ]);
  for (const result of results) {
    if (result.status === "fulfilled") continue;
    if (!isPrintedByEsbuild(result.reason)) console.error(messageOf(result.reason));
    process.exitCode = 1;
  }
}

function isPrintedByEsbuild(error: unknown): boolean {
  return error instanceof Error && "errors" in error && "warnings" in error;
}

void main();
