/** Whether there is any choice of Application. A feed cannot tell, because it reports them a few at a time. */
import { listAt, stringAt } from "../base/json";
import type { ApplicationName } from "../protocol";
import type { ApiResponse, ClusterConnection } from "./connection";
import { ClusterError, isFailure } from "./failure";
import { collectionPath } from "./paths";
import { velaApiVersion } from "./resources";

/** The answer only saves a click, so it is not worth a long wait. */
const timeoutMs = 3000;

/** It looks where a feed does: everywhere, or else in the context's namespace. */
export async function soleApplication(connection: ClusterConnection): Promise<ApplicationName | undefined> {
  const list = (namespace?: string): Promise<ApiResponse> =>
    connection.send({
      path: collectionPath(velaApiVersion, "applications", namespace),
      query: { limit: "2" },
      timeoutMs,
    });
  try {
    const { body } = await list().catch((error: unknown) => {
      if (!isFailure(error, "forbidden")) throw error;
      return list(connection.target.namespace);
    });
    const [only, ...others] = listAt(body, "items");
    if (others.length > 0 || stringAt(body, "metadata", "continue")) return undefined;
    const [namespace, name] = [stringAt(only, "metadata", "namespace"), stringAt(only, "metadata", "name")];
    return namespace && name ? { namespace, name } : undefined;
  } catch (error) {
    if (error instanceof ClusterError) return undefined;
    throw error;
  }
}
