/** The revisions that an `override` names, which KubeVela never finds. */
import { stringAt } from "../../../base/json";
import { patchesOf } from "../../../vela/application/sites";
import { splitType } from "../../../vela/revision";
import { itemsAt, locateValue } from "../../../yaml/navigate";
import { contains, type Remark, rewriting } from "./rule";
import type { Subject } from "./subject";

export function* pinnedPatches(subject: Subject): Generator<Remark> {
  const patches = subject.sites
    .filter(({ kind, node }) => kind === "policy" && stringAt(node.value, "type") === "override")
    .flatMap(({ node }) => patchesOf(node));
  for (const node of patches.flatMap((patch) => [patch, ...itemsAt(patch, "traits")])) {
    const type = stringAt(node.value, "type") ?? "";
    const { name, revision } = splitType(type);
    if (revision === undefined) continue;
    const location = locateValue(node, ["type"]);
    yield {
      location,
      message: `An override cannot name a revision: KubeVela looks for a definition named ${type}, and refuses the Application.`,
      fixes: rewriting(subject, location, name),
      // Whether the revision exists makes no difference.
      causes: (other) => contains(location, other.location) && other.code.startsWith("unknown-"),
    };
  }
}
