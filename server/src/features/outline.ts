/** The outline of a file: all the fields of CUE, and of YAML only what is KubeVela's. */
import { stringAt } from "../base/json";
import type { Span } from "../base/span";
import type { Field, Node } from "../cue/syntax/ast";
import { children, labelName } from "../cue/syntax/tree";
import { type Unit, unitsOf, unitsOfDefinition } from "../vela/analysis/unit";
import type { Environment } from "../vela/environment";
import type { Application, Definition, VelaFile } from "../vela/model";
import { entryAt, itemsAt, locateValue } from "../yaml/navigate";
import type { YamlNode } from "../yaml/node";
import { isInString } from "./navigation/units";

export type SymbolKind = "definition" | "application" | "entry" | "block" | "type" | "field" | "variable";

export interface OutlineItem {
  readonly name: string;
  readonly detail?: string;
  readonly kind: SymbolKind;
  /** Covers the name and all the children. */
  readonly span: Span;
  readonly nameSpan: Span;
  readonly children: readonly OutlineItem[];
}

export function outline(file: VelaFile, environment: Environment): OutlineItem[] {
  if (file.language === "cue") {
    const whole = unitsOf(file, environment).at(-1);
    return whole && !environment.options.besideCueExtension ? itemsIn(whole.syntax, whole) : [];
  }
  const definitions = file.definitions.map((definition) => definitionItem(definition, environment));
  const referables = file.referables.map(({ kind, name, node }) =>
    item(
      name,
      kind,
      "entry",
      node.location.span,
      locateValue(node, ["metadata", "name"]).span,
      stepItems(node, "steps"),
    ),
  );
  return inOrder([...definitions, ...file.applications.map(applicationItem), ...referables]);
}

/** The fields of a condition's body or of a list's element are shown as those of the field around it. */
function itemsIn(node: Node, unit: Unit): OutlineItem[] {
  return children(node).flatMap((child) => {
    if (child.kind === "field") return fieldItem(child, unit);
    if (child.kind !== "let") return itemsIn(child, unit);
    const [span, nameSpan] = [unit.locate(child).span, unit.locate(child.name).span];
    return item(child.name.name, "let", "variable", span, nameSpan, itemsIn(child, unit));
  });
}

function fieldItem(field: Field, unit: Unit): OutlineItem {
  const { definition } = unit;
  const name = labelName(field.label) ?? brief(unit.textOf(field.label));
  const [span, nameSpan] = [unit.locate(field).span, unit.locate(field.label).span];
  const embedded =
    unit.role === "metadata" && field.value.kind === "string" ? codeWithin(span, unit) : undefined;
  const inner = embedded ? itemsIn(embedded.syntax, embedded) : itemsIn(field, unit);
  if (definition?.form.language === "cue" && definition.form.metadata === field)
    return item(name, definition.kind, "definition", span, nameSpan, inner);
  const kind = name.startsWith("#") ? "type" : embedded ? "block" : "field";
  const detail = inner.length === 0 ? brief(unit.textOf(field.value)) : undefined;
  return item(name + (field.marker ?? ""), detail, kind, span, nameSpan, inner);
}

function codeWithin({ start, end }: Span, { siblings }: Unit): Unit | undefined {
  return [...siblings.values()].find(
    (each) => each.isStatus && start <= each.code.toFile(0) && each.code.toFile(0) < end && isInString(each),
  );
}

function brief(text: string): string {
  const line = text.replace(/\s+/g, " ");
  return line.length > 40 ? `${line.slice(0, 39)}…` : line;
}

function definitionItem(definition: Definition, environment: Environment): OutlineItem {
  const { name, kind, location, form } = definition;
  const blocks = unitsOfDefinition(definition, environment).map((unit) => {
    const { span } = unit.locate(unit.syntax);
    // Sticky scroll pins the line of the name, which should be the key and not the first line of CUE.
    const key = form.language === "yaml" ? keyOf(form.node, unit.role) : undefined;
    const nameSpan = key ?? { ...span, end: span.start };
    return item(unit.role, undefined, "block", span, nameSpan, itemsIn(unit.syntax, unit));
  });
  const whole = form.language === "yaml" ? form.node.location : location;
  return item(name, kind, "definition", whole.span, location.span, inOrder(blocks));
}

function keyOf(resource: YamlNode, role: Unit["role"]): Span | undefined {
  const entry =
    role === "template"
      ? (entryAt(resource, "spec", "schematic", "cue", role) ?? entryAt(resource, "spec", "extension", role))
      : entryAt(resource, "spec", "status", role);
  return entry?.keyLocation.span;
}

function applicationItem({ name, location, form: { node } }: Application): OutlineItem {
  const entries = [
    ...itemsAt(node, "spec", "components").map((component) =>
      entryItem(
        component,
        "component",
        itemsAt(component, "traits").map((trait) => entryItem(trait, "trait")),
      ),
    ),
    ...itemsAt(node, "spec", "policies").map((policy) => entryItem(policy, "policy")),
    ...stepItems(node, "spec", "workflow", "steps"),
  ];
  return item(name, "Application", "application", node.location.span, location.span, inOrder(entries));
}

function stepItems(node: YamlNode, ...path: readonly string[]): OutlineItem[] {
  return itemsAt(node, ...path).map((step) => entryItem(step, "step", stepItems(step, "subSteps")));
}

function entryItem(node: YamlNode, role: string, inner: readonly OutlineItem[] = []): OutlineItem {
  const [name, type] = [stringAt(node.value, "name"), stringAt(node.value, "type")];
  const nameSpan = locateValue(node, [name ? "name" : "type"]).span;
  const detail = name && type ? `${type} ${role}` : role;
  return item(name || (type ?? ""), detail, "entry", node.location.span, nameSpan, inner);
}

/** Editors reject an item without a name, or whose name lies outside it, as that of a YAML alias may. */
function item(
  name: string,
  detail: string | undefined,
  kind: SymbolKind,
  own: Span,
  nameSpan: Span,
  inner: readonly OutlineItem[],
): OutlineItem {
  const span = [nameSpan, ...inner.map((each) => each.span)].reduce(
    (all, { start, end }) => ({ start: Math.min(all.start, start), end: Math.max(all.end, end) }),
    own,
  );
  return { name: name.trim() || "(unnamed)", detail, kind, span, nameSpan, children: inner };
}

function inOrder(items: readonly OutlineItem[]): OutlineItem[] {
  return items.toSorted((a, b) => a.span.start - b.span.start);
}
