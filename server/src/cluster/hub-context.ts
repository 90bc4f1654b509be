import { stringAt } from "../base/json";
import { type Context, contextOf } from "../vela/context";
import type { ClusterConnection } from "./connection";

/** What the hub tells of `context`. Templates choose API versions by it. */
export async function contextOfHub(connection: ClusterConnection): Promise<Context> {
  const { body } = await connection.send({ path: "/version" });
  const { major = "", gitVersion = "", platform = "" } = body;
  const minor = parseInt(stringAt(body, "minor") ?? "") || 0;
  return contextOf({ clusterVersion: { major, minor, gitVersion, platform } });
}
