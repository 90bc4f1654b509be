/** Publishing an Application under a new `publishVersion`. */
import type { Edit } from "../base/edit";
import { publishVersionAnnotation } from "../vela/revision";
import { nodeAt } from "../yaml/navigate";
import type { YamlNode } from "../yaml/node";
import { writeYaml } from "../yaml/write";

/** A version becomes a label's value, and a part of an object's name. */
const longestStem = 48;

/** Counts on from `current`: `v1.9` gives `v1.10`, and `Alpha` gives `alpha-2`. */
export function freshVersion(current: string, used: readonly string[]): string {
  const plain = current
    .toLowerCase()
    .replace(/[^a-z0-9.]+/g, "-")
    .replace(/[-.]{2,}/g, "-")
    .slice(0, longestStem)
    .replace(/^[-.]|[-.]$/g, "");
  const [, stem = plain ? `${plain}-` : "v", digits = "1"] = /^(.*?)(\d+)$/.exec(plain) ?? [];
  const taken = new Set([current, ...used].map((each) => each.toLowerCase()));
  for (let number = BigInt(digits) + 1n; ; number++) {
    const candidate = stem + String(number).padStart(digits.length, "0");
    if (!taken.has(candidate)) return candidate;
  }
}

/** `text` is that of the Application's file. There is no edit for a value that an alias or a block brings. */
export function publishEdit(text: string, application: YamlNode, version: string): Edit | undefined {
  const node = nodeAt(application, "metadata", "annotations", publishVersionAnnotation);
  if (node?.kind !== "scalar") return undefined;
  const { span } = node.location;
  const [, quote, inner] = /^(["']?)(.*)\1$/.exec(text.slice(span.start, span.end)) ?? [];
  const isOwn = /publishVersion["']?\s*:\s*$/.test(text.slice(0, span.start).slice(-200));
  if (inner !== node.value || !isOwn) return undefined;
  return { span, text: quote ? quote + version + quote : writeYaml(version).trimEnd() };
}
