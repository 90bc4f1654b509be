/** Reads for which "there is none" is an answer. */
import { isObject, type JsonObject, listAt, stringAt } from "../base/json";
import type { Resource } from "../vela/model";
import type { ClusterConnection } from "./connection";
import { isFailure } from "./failure";

/** One CRD can be a megabyte. */
const pageSize = "50";

export async function readIfPresent(
  connection: ClusterConnection,
  path: string,
  cluster?: string,
): Promise<Resource | undefined> {
  try {
    return (await connection.send({ path, cluster })).body;
  } catch (error) {
    if (isFailure(error, "notFound") || isFailure(error, "noNamespace")) return undefined;
    throw error;
  }
}

/** Nothing, if the user may not list the collection or the cluster does not have it. */
export async function listAll(
  connection: ClusterConnection,
  path: string,
  query: Record<string, string>,
  signal?: AbortSignal,
): Promise<JsonObject[] | undefined> {
  const items: JsonObject[] = [];
  try {
    let next = "";
    do {
      const { body } = await connection.send({
        path,
        query: { ...query, limit: pageSize, continue: next },
        signal,
      });
      items.push(...listAt(body, "items").filter(isObject));
      next = stringAt(body, "metadata", "continue") ?? "";
    } while (next !== "");
  } catch (error) {
    if (isFailure(error, "forbidden") || isFailure(error, "notFound")) return undefined;
    throw error;
  }
  return items;
}
