/** The edit of an Application's file that has it deployed again. It reads the cluster, and writes nothing. */
import type { Edit } from "../base/edit";
import { stringAt } from "../base/json";
import { autoUpdateEdit } from "../features/auto-update";
import { freshVersion, publishEdit } from "../features/publish-version";
import type { ApplicationName, FileRemedy } from "../protocol";
import type { YamlNode } from "../yaml/node";
import type { ClusterConnection } from "./connection";
import { unlessForbidden } from "./failure";
import { listRevisions, versionsOf } from "./revisions";
import { publishVersionPath } from "./switches";

/** `value` is the annotation's. There is nothing if the file does not allow a plain edit. */
export async function remedyEdit(
  connection: ClusterConnection,
  application: ApplicationName,
  remedy: FileRemedy,
  text: string,
  node: YamlNode,
): Promise<{ edit: Edit; value: string } | undefined> {
  const version = stringAt(node.value, ...publishVersionPath);
  if (remedy === "autoUpdate") {
    // KubeVela refuses the two together.
    const edit = version ? undefined : autoUpdateEdit(text, node);
    return edit && { edit, value: "true" };
  }
  if (!version) return undefined;
  const revisions = (await unlessForbidden(listRevisions(connection, application))) ?? [];
  const value = freshVersion(version, versionsOf(revisions));
  const edit = publishEdit(text, node, value);
  return edit && { edit, value };
}
