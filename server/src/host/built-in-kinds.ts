import { readFileSync } from "node:fs";
import path from "node:path";
import { type BuiltIns, builtInsFile } from "../kubernetes/kinds";

/** Reads on first use, and synchronously, because shapes are computed in the middle of a request. */
export function builtInsIn(folder: string): () => BuiltIns {
  let builtIns: BuiltIns | undefined;
  return () => (builtIns ??= JSON.parse(readFileSync(path.join(folder, builtInsFile), "utf8")) as BuiltIns);
}
