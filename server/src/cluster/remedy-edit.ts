/** The edit of an Application's file that has it deployed again. It reads the cluster, and writes nothing. */
import type { Edit } from "../base/edit";
import { stringAt, valueAt } from "../base/json";
import { autoUpdateEdit } from "../features/auto-update";
import { freshVersion, publishEdit } from "../features/publish-version";
import type { ApplicationName, FileRemedy } from "../protocol";
import { autoUpdateAnnotation } from "../vela/revision";
import type { YamlNode } from "../yaml/node";
import type { ClusterConnection } from "./connection";
import { unlessForbidden } from "./failure";
import { listRevisions, versionsOf } from "./revisions";
import { publishVersionPath } from "./switches";

/** `value` is the annotation's. If the file does not allow a plain edit, it gives the reason, as a clause. */
export async function remedyEdit(
  connection: ClusterConnection,
  application: ApplicationName,
  remedy: FileRemedy,
  text: string,
  node: YamlNode,
): Promise<{ edit: Edit; value: string } | string> {
  const version = stringAt(node.value, ...publishVersionPath);
  if (remedy === "autoUpdate") {
    // KubeVela refuses the two together.
    if (version) return "it has a publishVersion there, which rules out autoUpdate";
    if (valueAt(node.value, "metadata", "annotations", autoUpdateAnnotation))
      return "it sets autoUpdate there already";
    const edit = autoUpdateEdit(text, node);
    return edit ? { edit, value: "true" } : whyNotPlain(text, node);
  }
  if (!version) return "it has no publishVersion there";
  const revisions = (await unlessForbidden(listRevisions(connection, application))) ?? [];
  const value = freshVersion(version, versionsOf(revisions));
  const edit = publishEdit(text, node, value);
  return edit ? { edit, value } : whyNotPlain(text, node);
}

/** Nodes have their aliases resolved, so only the text tells of one. */
function whyNotPlain(text: string, node: YamlNode): string {
  const keys = node.kind === "map" ? node.entries : [];
  const index = keys.findIndex(({ key }) => key === "metadata");
  const [start, end = node.location.span.end] = [index, index + 1].map(
    (at) => keys[at]?.keyLocation.span.start,
  );
  return /:\s+[&*]\S/.test(text.slice(start, end))
    ? "its metadata has a YAML anchor or alias"
    : "its annotations are not written as a plain map of plain values";
}
