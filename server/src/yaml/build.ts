import {
  type Alias,
  CST,
  isAlias,
  isMap,
  isScalar,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import type { MappedText } from "../base/mapped-text";
import { maxFindings, type Problem, problem } from "../base/problem";
import type { Location, Span } from "../base/span";
import { type Aliased, maxAliasCharacters, maxAliasValues, maxDepth, TooComplex, tooDeep } from "./limits";
import type { YamlEntry, YamlList, YamlMap, YamlNode, YamlScalar } from "./node";
import { resolveKey, resolveValue } from "./resolve";
import { joinParts, type Part, scalarParts, scalarSpelling } from "./scalar-text";

/** Turns a document's syntax tree into nodes, by the rules of go-yaml v2. Throws `TooComplex`. */
export function buildNodes(
  source: MappedText,
  syntax: ParsedNode,
  aliased: Aliased,
): { root: YamlNode; problems: Problem[] } {
  const builder = new Builder(source, { ...aliased });
  const root = builder.node(syntax);
  // A document that is abandoned takes nothing from those after it.
  Object.assign(aliased, builder.aliased);
  return { root, problems: builder.problems };
}

/** The size of a node with its aliases written out. */
interface Size {
  readonly values: number;
  readonly characters: number;
  readonly depth: number;
}

class Builder {
  readonly problems: Problem[] = [];
  /** An anchor has no node while its own value is being read. */
  private readonly anchors = new Map<string, { syntax: ParsedNode; node?: YamlNode }>();
  private readonly sizes = new Map<YamlNode, Size>();
  private depth = 0;

  constructor(
    private readonly source: MappedText,
    readonly aliased: Aliased,
  ) {}

  node(syntax: ParsedNode): YamlNode {
    if (isAlias(syntax)) return this.alias(syntax);
    return this.anchored(syntax, () => {
      if (isScalar(syntax)) return this.scalar(syntax);
      if (++this.depth > maxDepth) throw tooDeep(syntax.range[0]);
      const node = isMap(syntax) ? this.map(syntax) : this.list(syntax);
      this.depth--;
      return node;
    });
  }

  private anchored(syntax: ParsedNode, build: () => YamlNode): YamlNode {
    if (!syntax.anchor) return build();
    const anchor: { syntax: ParsedNode; node?: YamlNode } = { syntax };
    this.anchors.set(syntax.anchor, anchor);
    return (anchor.node = build());
  }

  private alias(syntax: Alias.Parsed): YamlNode {
    const anchor = this.anchors.get(syntax.source);
    if (!anchor?.node) {
      const message = anchor
        ? `The alias \`*${syntax.source}\` stands inside its own anchor.`
        : `There is no anchor \`&${syntax.source}\` before this alias. If this is text, quote it.`;
      this.refuse(this.locate(syntax), message);
      return this.nullAt(syntax.range[0]);
    }
    const size = this.sizeOf(anchor.node);
    if (this.depth + size.depth > maxDepth) throw tooDeep(syntax.range[0]);
    this.aliased.values += size.values;
    this.aliased.characters += size.characters;
    if (this.aliased.values > maxAliasValues || this.aliased.characters > maxAliasCharacters) {
      const limits = `${maxAliasValues} values or ${maxAliasCharacters} characters`;
      throw new TooComplex(`The aliases in this file expand to more than ${limits}.`, syntax.range[0]);
    }
    return anchor.node;
  }

  private sizeOf(node: YamlNode): Size {
    if (node.kind === "scalar") return { values: 1, characters: String(node.value).length, depth: 0 };
    const known = this.sizes.get(node);
    if (known) return known;
    const size = { values: 1, characters: 0, depth: 1 };
    for (const child of node.kind === "list" ? node.items : node.entries) {
      const inner = this.sizeOf("key" in child ? child.node : child);
      size.values += inner.values;
      size.characters += inner.characters + ("key" in child ? child.key.length : 0);
      size.depth = Math.max(size.depth, inner.depth + 1);
    }
    this.sizes.set(node, size);
    return size;
  }

  private scalar(syntax: Scalar.Parsed): YamlScalar {
    const { source } = this;
    const parts = this.partsOf(syntax);
    const location = this.locate(syntax, parts);
    const { value, fault } = resolveValue(joinParts(source.text, parts), tagOf(syntax));
    if (fault) this.refuse(location, fault);
    let content: MappedText | undefined;
    const token = syntax.srcToken;
    const assemble = (): MappedText =>
      source.assemble(parts, CST.isScalar(token) ? scalarSpelling(source.text, token) : undefined);
    return { kind: "scalar", location, value, content: () => (content ??= assemble()) };
  }

  private list(syntax: YAMLSeq.Parsed): YamlList {
    const items = syntax.items.map((item) => this.node(item));
    return { kind: "list", location: this.locate(syntax), value: items.map((item) => item.value), items };
  }

  /** Entries apply in order, so unlike in the YAML specification a merge overwrites the keys before it. */
  private map(syntax: YAMLMap.Parsed): YamlMap {
    const byKey = new Map<string, YamlEntry>();
    const written = new Map<string, Location>();
    for (const pair of syntax.items) {
      const keyLocation = this.locate(pair.key);
      const isMerge =
        isScalar(pair.key) && pair.key.source === "<<" && (tagOf(pair.key) ?? "!!merge") === "!!merge";
      const key = this.key(pair.key);
      const node = pair.value ? this.node(pair.value) : this.nullAt(pair.key.range[1]);
      if (isMerge) {
        for (const entry of this.merged(node, pair.value, keyLocation)) byKey.set(entry.key, entry);
      } else if (key !== undefined) {
        const earlier = written.get(key);
        if (earlier && this.problems.length < maxFindings)
          this.problems.push(duplicateKey(key, keyLocation, earlier));
        written.set(key, keyLocation);
        byKey.set(key, { key, keyLocation, node });
      }
    }
    const entries = [...byKey.values()];
    // Unlike assignment, this makes `__proto__` an ordinary key.
    const value = Object.fromEntries(entries.map((entry) => [entry.key, entry.node.value]));
    return { kind: "map", location: this.locate(syntax), value, entries };
  }

  private key(syntax: ParsedNode): string | undefined {
    if (syntax.anchor || !isScalar(syntax)) this.node(syntax);
    const target = isAlias(syntax) ? this.anchors.get(syntax.source)?.syntax : syntax;
    if (!isScalar(target)) {
      if (target) this.refuse(this.locate(syntax), "A key cannot be a map or a list.");
      return undefined;
    }
    const { value, fault } = resolveKey(joinParts(this.source.text, this.partsOf(target)), tagOf(target));
    if (fault) this.refuse(this.locate(syntax), fault);
    return value;
  }

  /** The entries that `<<` brings, the winning ones last. */
  private merged(node: YamlNode, syntax: ParsedNode | null, keyLocation: Location): YamlEntry[] {
    const sources = node.kind === "list" && !isAlias(syntax) ? node.items.toReversed() : [node];
    const isUnresolved = isAlias(syntax) && !this.anchors.get(syntax.source)?.node;
    if (!isUnresolved && sources.some((each) => each.kind !== "map")) {
      this.refuse(keyLocation, "`<<` merges a map, or a list of maps that is written out here.");
    }
    return sources.flatMap((each) => (each.kind === "map" ? each.entries : []));
  }

  private nullAt(offset: number): YamlScalar {
    const span = { start: offset, end: offset };
    const content = this.source.slice(span);
    return { kind: "scalar", location: this.source.locate(span), value: null, content: () => content };
  }

  private partsOf(syntax: Scalar.Parsed): Part[] {
    const token = syntax.srcToken;
    return CST.isScalar(token) ? scalarParts(this.source.text, token) : [spanOf(syntax)];
  }

  /** The parser counts the line breaks after a block as part of it; a location ends with the last text. */
  private locate(syntax: ParsedNode, parts?: readonly Part[]): Location {
    const { start } = spanOf(syntax);
    return this.source.locate({ start, end: this.endOf(syntax, parts) });
  }

  private endOf(syntax: ParsedNode, parts?: readonly Part[]): number {
    const { end } = spanOf(syntax);
    if (isAlias(syntax)) return end;
    if (isScalar(syntax)) {
      if (syntax.srcToken?.type !== "block-scalar") return end;
      return (parts ?? this.partsOf(syntax)).findLast((part) => typeof part !== "string")?.end ?? end;
    }
    if (syntax.flow) return end;
    const pair = isMap(syntax) ? syntax.items.at(-1) : undefined;
    const last = isMap(syntax) ? (pair?.value ?? pair?.key) : syntax.items.at(-1);
    return last ? this.endOf(last) : end;
  }

  private refuse(location: Location, message: string): void {
    this.problems.push(problem("error", "syntax-error", location, message));
  }
}

function spanOf(syntax: ParsedNode): Span {
  return { start: syntax.range[0], end: syntax.range[1] };
}

function tagOf(syntax: Scalar): string | undefined {
  return syntax.tag?.replace("tag:yaml.org,2002:", "!!") ?? (syntax.type === "PLAIN" ? undefined : "!!str");
}

function duplicateKey(key: string, location: Location, earlier: Location): Problem {
  return {
    ...problem("warning", "duplicate-key", location, `\`${key}\` is set twice, and only this value counts.`),
    related: [{ location: earlier, message: "This value is ignored." }],
  };
}
