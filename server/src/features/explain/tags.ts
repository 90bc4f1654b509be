/** The comment tags that KubeVela reads. */
import type { Unit } from "../../vela/analysis/unit";
import { escapeMarkdown, inlineCode, paragraphs } from "../markdown";

export interface Tag {
  readonly summary: string;
  readonly doc: string;
  /** It is written `+name=value`. */
  readonly takesValue: boolean;
}

const placement =
  "It stands on a line of its own above the field. Above a chain such as a: b: [] it belongs to the last label.";

/** By name, with the `+`. */
export const tags: ReadonlyMap<string, Tag> = new Map(
  Object.entries({
    "+usage": {
      summary: "describes a parameter",
      doc: "The text becomes the description in the schema, in vela show and in VelaUX. The comment's later lines are part of it.",
      takesValue: true,
    },
    "+short": {
      summary: "one-letter flag for a parameter",
      doc: "The short flag that the vela command gives the parameter. The schema's description ends where this tag starts.",
      takesValue: true,
    },
    "+alias": {
      summary: "another name for a parameter",
      doc: "The name that the vela command uses for the parameter. Put it above +usage, or it becomes part of the schema's description.",
      takesValue: true,
    },
    "+ignore": {
      summary: "hides a parameter",
      doc: "The vela command leaves the parameter out of its documentation. It stays in the schema, and can still be set.",
      takesValue: false,
    },
    "+immutable": {
      summary: "freezes a parameter once it is set",
      doc: "KubeVela refuses to change or remove the value, unless the Application has the annotation app.oam.dev/force-param-mutations. Since KubeVela 1.11.",
      takesValue: false,
    },
    "+patchKey": {
      summary: "merges a list by a key",
      doc: `Elements with the same value of this field are merged, and new ones are appended. Lists further down inherit the key. The value must be concrete: a default is not enough. ${placement}`,
      takesValue: true,
    },
    "+patchStrategy": {
      summary: "changes how a patch merges",
      doc: `One of retainKeys, replace, jsonMergePatch and jsonPatch. Fields further down do not inherit it. ${placement}`,
      takesValue: true,
    },
  }),
);

export const patchStrategies: ReadonlyMap<string, string> = new Map(
  Object.entries({
    retainKeys:
      "The patch's value replaces the workload's, whole. On a list it needs +patchKey, and replaces each element that matches.",
    replace:
      "The patch's list replaces the workload's, even with +patchKey. It does nothing on a struct or a scalar.",
    jsonMergePatch:
      "The whole patch is a JSON merge patch (RFC 7396): values overwrite, and null deletes. It works only above patch itself.",
    jsonPatch:
      "patch.operations is a JSON patch (RFC 6902). It works only above patch itself, written with braces.",
  }),
);

export function readsTags({ role }: Unit): boolean {
  return role === "template" || role === "addon";
}

export function documentTag(name: string): string | undefined {
  const tag = tags.get(name);
  return tag && paragraphs(`${inlineCode(name)} · ${tag.summary}`, escapeMarkdown(tag.doc));
}

export function documentStrategy(name: string): string {
  const doc = patchStrategies.get(name) ?? "KubeVela has no such strategy, and ignores the tag.";
  return paragraphs(`${inlineCode(name)} · patch strategy`, escapeMarkdown(doc));
}
