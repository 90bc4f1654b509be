import { formatPath, type JsonPath } from "../../../base/json";
import type { Problem, RelatedLocation } from "../../../base/problem";
import { nearestTo } from "../../../base/spelling";
import { startsWith } from "../../../cue/engine/faults";
import { dataMembersOf, memberOf } from "../../../cue/shapes/members";
import { narrow } from "../../../cue/shapes/narrow";
import type { Member, Shape } from "../../../cue/shapes/shape";
import { strangersOf } from "../../../vela/analysis/strangers";
import type { YamlEntry, YamlMap } from "../../../yaml/node";
import { withNote } from "./examples";
import { type ApplicationRule, contains, type Remark, rewriting } from "./rule";
import type { Subject } from "./subject";
import type { Owner, Written } from "./written";

export const unknownProperty: ApplicationRule = {
  code: "unknown-property",
  severity: "warning",
  summary: "A property is none of the definition's parameters.",
  details:
    "KubeVela takes it without a word, and the default stays in force. It is an error where rendering then " +
    "fails, and an info where the template passes the whole map on. Where a definition takes any further " +
    "field, only a slip of one letter is reported.",
  example: withNote("components: [{name: a, type: example, properties: {txet: hi}}]"),

  *check(subject) {
    for (const written of subject.values) {
      const { node, owner } = written;
      if (node.kind !== "map" || owner === undefined) continue;
      for (const entry of node.entries) {
        const remark = judge(subject, { ...written, node, owner }, entry);
        if (remark) yield remark;
      }
    }
  },
};

interface Holder extends Written {
  readonly node: YamlMap;
  readonly owner: Owner;
}

function judge(
  subject: Subject,
  holder: Holder,
  { key, keyLocation: location }: YamlEntry,
): Remark | undefined {
  const { node, owner, path } = holder;
  const structs = holder.expected.filter(({ kind }) => kind === "struct");
  const members = dataMembersOf(structs);
  const fate = strangersOf(owner.definitions, structs, subject.environment);
  const types = owner.definitions.map(({ name }) => name).join(" or ");
  const name = formatPath([...path, key]);
  if (
    structs.length === 0 ||
    (members.length === 0 && (path.length > 0 || fate.isPassedOn)) ||
    fate.isRead(key)
  )
    return undefined;

  const declared = members.find((member) => member.name === key);
  if (declared) {
    const conditions = owner.site.isPatch ? [] : unmetConditions(declared, structs, node);
    const message = `${types} has the property ${name} only if ${conditions.join(" or ")}.`;
    return conditions.length > 0 ? { location, message, related: linksTo(declared) } : undefined;
  }

  const isOpen =
    fate.isOpen ||
    holder.expected.some(({ kind, open, patterns }) => kind === "any" || open || patterns?.length);
  const free = members.filter((member) => !isOpen || !Object.hasOwn(node.value, member.name));
  const meant = nearestTo(
    key,
    free.map((member) => member.name),
    isOpen ? 1 : undefined,
  );
  const fact = `${types} has no property ${name}`;
  const causes = (other: Problem): boolean =>
    contains(location, other.location) || followsFrom(other, holder, [...path, key], meant);
  if (meant !== undefined) {
    const fixes = Object.hasOwn(node.value, meant) ? [] : rewriting(subject, location, meant);
    return {
      location,
      message: `${fact}. Did you mean ${meant}?`,
      fixes,
      related: linksTo(memberOf(structs, meant)),
      causes,
    };
  }
  if (isOpen) return undefined;
  const related = owner.definitions.map(({ location, name }) => ({
    location,
    message: `The definition of ${name}`,
  }));
  if (fate.isPassedOn)
    return { location, severity: "info", message: `${fact}, and passes it on unchecked.`, related, causes };
  return { location, message: `${fact}.${elsewhere(key, members) ?? offered(members)}`, related, causes };
}

/** Those under which the member is declared, if the written siblings rule them all out. */
function unmetConditions(member: Member, structs: Shape, { value }: YamlMap): string[] {
  if (structs.some((struct) => narrow([struct], value)[0]?.fields?.has(member.name))) return [];
  return [
    ...new Set(member.declarations.map(({ conditions }) => conditions.map(({ text }) => text).join(" && "))),
  ];
}

/** A slip in the indentation leaves a key beside its parent. */
function elsewhere(key: string, members: readonly Member[]): string | undefined {
  const [parent, ...others] = members.filter(({ shape }) => shape.some(({ fields }) => fields?.has(key)));
  return parent && others.length === 0 ? ` Does it belong under ${parent.name}?` : undefined;
}

function offered(members: readonly Member[]): string {
  if (members.length === 0) return " It takes none.";
  return members.length > 8 ? "" : ` It takes ${members.map(({ name }) => name).join(", ")}.`;
}

function linksTo(member: Member | undefined): RelatedLocation[] {
  const { syntax, source } = member?.declarations[0] ?? {};
  return syntax && source
    ? [{ location: source.locate(syntax.label), message: `The parameter ${member?.name}` }]
    : [];
}

/** The engine refuses the key or the map that has it, or misses the one that was meant. */
function followsFrom(
  { property, location }: Problem,
  { owner, node }: Holder,
  path: JsonPath,
  meant: string | undefined,
): boolean {
  if (property === undefined) return false;
  const isSameEntry = contains(owner.site.node.location, location) || contains(node.location, location);
  const isMeant = meant !== undefined && startsWith(property, [...path.slice(0, -1), meant]);
  return isSameEntry && (startsWith(path, property) || isMeant);
}
