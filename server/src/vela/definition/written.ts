/** A definition's metadata as it is written, in one model for both forms. Nothing is evaluated. */
import type { Json } from "../../base/json";
import type { Location } from "../../base/span";
import { isHiddenLabel } from "../../cue/names";
import type { Expr, Field } from "../../cue/syntax/ast";
import { labelName } from "../../cue/syntax/tree";
import type { YamlNode } from "../../yaml/node";
import type { CueForm, Definition } from "../model";
import { metadataFields } from "../read/cue-form";
import type { Structure } from "../structure";

export interface Setting {
  readonly key: string;
  readonly keyLocation: Location;
  readonly valueLocation: Location;
  /** Set if it is a scalar that is spelt out. */
  readonly value?: Json;
  /** A key is here once for each time that it is written. */
  readonly children: readonly Setting[];
  /** In the CUE form. */
  readonly field?: Field;
  /** In the YAML form, all the keys of its map. */
  readonly neighbours?: readonly string[];
}

export interface Written {
  /** The keys beside `type`, or those at the top of the resource. */
  readonly top: readonly Setting[];
  /** The keys of `attributes`, or of `spec`. */
  readonly spec: readonly Setting[];
  readonly labels: readonly Setting[];
  readonly annotations: readonly Setting[];
}

export function writtenMetadata({ form, name }: Definition): Written {
  const top =
    form.language === "yaml"
      ? ofNode(form.node)
      : metadataFields(form.syntax)
          .filter(({ label }) => labelName(label) === name)
          .flatMap(({ value }) => ofExpression(value, form));
  const metadata = form.language === "yaml" ? inside(top, "metadata") : top;
  return {
    top,
    spec: inside(top, form.language === "yaml" ? "spec" : "attributes"),
    labels: inside(metadata, "labels"),
    annotations: inside(metadata, "annotations"),
  };
}

export function inside(settings: readonly Setting[], ...path: readonly string[]): readonly Setting[] {
  return path.reduce(
    (level, name) => level.filter(({ key }) => key === name).flatMap(({ children }) => children),
    settings,
  );
}

export function settingAt(settings: readonly Setting[], ...path: readonly string[]): Setting | undefined {
  return inside(settings, ...path.slice(0, -1)).find(({ key }) => key === path.at(-1));
}

export interface Stray {
  readonly setting: Setting;
  /** The keys above it. */
  readonly path: readonly string[];
  /** What may stand in its place. */
  readonly known: readonly string[];
}

/** The keys that a closed structure does not have, in exactly that spelling. */
export function straysIn(
  settings: readonly Setting[],
  structure: Structure,
  path: readonly string[] = [],
): Stray[] {
  if (typeof structure === "string" || "map" in structure) return [];
  if ("list" in structure) return straysIn(settings, structure.list, path);
  const fields = new Map(Object.entries(structure.fields));
  return settings.flatMap((setting) => {
    const inner = fields.get(setting.key);
    if (inner !== undefined) return straysIn(setting.children, inner, [...path, setting.key]);
    return structure.closed ? [{ setting, path, known: [...fields.keys()] }] : [];
  });
}

/** The keys of a list's items count as the list's own. */
function ofNode(node: YamlNode): Setting[] {
  if (node.kind === "scalar") return [];
  if (node.kind === "list") return node.items.flatMap(ofNode);
  const neighbours = node.entries.map(({ key }) => key);
  return node.entries.map(({ key, keyLocation, node: value }) => ({
    neighbours,
    key,
    keyLocation,
    valueLocation: value.location,
    value: value.kind === "scalar" ? value.value : undefined,
    children: ofNode(value),
  }));
}

function ofExpression(expression: Expr, form: CueForm): Setting[] {
  if (expression.kind === "binary" && expression.operator === "&")
    return [expression.left, expression.right].flatMap((each) => ofExpression(each, form));
  if (expression.kind === "list")
    return expression.elements.flatMap((each) => (each.kind === "struct" ? ofExpression(each, form) : []));
  if (expression.kind !== "struct") return [];
  return expression.decls.flatMap((decl) => {
    if (decl.kind === "embedding") return ofExpression(decl.value, form);
    return decl.kind === "field" ? ofField(decl, form) : [];
  });
}

function ofField(field: Field, form: CueForm): Setting[] {
  const { label, marker, value } = field;
  const key = labelName(label);
  const isData = marker !== "?" && !isHiddenLabel(label);
  if (key === undefined || !isData) return [];
  return [
    {
      key,
      keyLocation: form.source.locate(label),
      valueLocation: form.source.locate(value),
      value:
        value.kind === "string" ? value.value : value.kind === "bool" ? value.text === "true" : undefined,
      children: ofExpression(value, form),
      field,
    },
  ];
}
