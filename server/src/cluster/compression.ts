/** KubeVela compresses the bulk of its ResourceTrackers and ApplicationRevisions. */
import { gunzipSync } from "node:zlib";
import { Decompress } from "fzstd";
import { isObject, type Json, objectAt, parseJson, stringAt } from "../base/json";
import { messageOf } from "../base/problem";
import type { Resource } from "../vela/model";
import { ClusterError } from "./failure";

/** An object in etcd has at most 1.5 MB, and JSON seldom shrinks more than twentyfold. */
const maxBytes = 64 * 1024 * 1024;

/** A tracker or a revision as it would be without compression. */
export function decompressed(object: Resource): Resource {
  const spec = objectAt(object, "spec");
  const [type, data] = [stringAt(spec, "compression", "type"), stringAt(spec, "compression", "data")];
  if (!type || !data) return object;
  const content = unpack(type, Buffer.from(data, "base64"), stringAt(object, "metadata", "name") ?? "");
  return {
    ...object,
    spec: { ...spec, ...(isObject(content) ? content : { managedResources: content }), compression: {} },
  };
}

function unpack(type: string, bytes: Buffer, name: string): Json {
  try {
    return parseJson(
      (type === "gzip" ? gunzipSync(bytes, { maxOutputLength: maxBytes }) : unzstd(bytes)).toString(),
    );
  } catch (error) {
    // A parser's message would quote the content, which may be a Secret's.
    const reason = error instanceof SyntaxError ? "it holds no JSON" : messageOf(error);
    throw new ClusterError("refused", `${name} cannot be unpacked as ${type}: ${reason}.`);
  }
}

function unzstd(bytes: Buffer): Buffer {
  const chunks: Buffer[] = [];
  let size = 0;
  new Decompress((chunk) => {
    if ((size += chunk.length) > maxBytes) throw new Error("it is too large");
    chunks.push(Buffer.from(chunk));
  }).push(bytes, true);
  return Buffer.concat(chunks);
}
