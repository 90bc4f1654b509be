import { encloses } from "../base/span";
import type * as ast from "./syntax/ast";
import { children, labelName, walk } from "./syntax/tree";

/** What an identifier stands for. */
export type Binding =
  | { readonly kind: "field"; readonly field: ast.Field }
  | { readonly kind: "let"; readonly clause: ast.LetClause }
  | { readonly kind: "loopKey" | "loopValue"; readonly clause: ast.ForClause }
  /** `X` in `[X=string]: …`, which names the label, and in `a: X={…}`, which names the value. */
  | { readonly kind: "labelAlias" | "valueAlias"; readonly alias: ast.Alias }
  | { readonly kind: "import"; readonly spec: ast.ImportSpec };

type Body = ast.SourceFile | ast.StructLiteral;

const mostDescents = 20;

/** CUE's lexical scoping, for one file. */
export class Scopes {
  private readonly parents = new Map<ast.Node, ast.Node | undefined>();
  private readonly bindings = new Map<Body, Map<string, Binding>>();
  private readonly fieldsByName = new Map<ast.Node, Map<string, ast.Field[]>>();
  private descents = 0;

  constructor(private readonly file: ast.SourceFile) {}

  parentOf(node: ast.Node): ast.Node | undefined {
    if (node !== this.file && !this.parents.has(node) && this.descents <= mostDescents) this.seek(node);
    return this.parents.get(node);
  }

  /** A hover asks about a few nodes, and need not pay for the whole tree. A rule asks about all. */
  private seek(target: ast.Node): void {
    const descend = (node: ast.Node): void => {
      for (const child of children(node)) {
        this.parents.set(child, node);
        if (encloses(child, target)) descend(child);
      }
    };
    if (++this.descents <= mostDescents) descend(this.file);
    if (this.parents.has(target)) return;
    this.descents = Infinity;
    walk(this.file, (node, parent) => this.parents.set(node, parent));
  }

  /** The innermost binding of a reference. What is predeclared or supplied from outside has none. */
  resolve(reference: ast.Identifier): Binding | undefined {
    return this.resolveFrom(reference, reference.name);
  }

  /** What `name` would mean if it stood in the place of `child`. */
  resolveFrom(child: ast.Node, name: string): Binding | undefined {
    for (let node = this.parentOf(child); node; child = node, node = this.parentOf(node)) {
      const binding = this.boundBy(node, child, name);
      if (binding) return binding;
    }
    return undefined;
  }

  /** All that a reference in the place of this node could stand for, the innermost first. */
  visibleFrom(start: ast.Node): Map<string, Binding> {
    const visible = new Map<string, Binding>();
    let child = start;
    for (let node = this.parentOf(child); node; child = node, node = this.parentOf(node)) {
      for (const name of namesMentionedBy(node)) {
        const binding = visible.get(name) ?? this.boundBy(node, child, name);
        if (binding) visible.set(name, binding);
      }
    }
    return visible;
  }

  /**
   * All the places that declare this field, itself among them: repeats beside it, in `if` bodies and embedded
   * structs, and in repeats of the fields around it. A reference to one means them all.
   */
  declarationsOf(field: ast.Field): readonly ast.Field[] {
    const name = labelName(field.label);
    if (name === undefined) return [field];
    let whole = this.parentOf(field) ?? field;
    let outer = this.parentOf(whole);
    while (outer && mergedParts(outer).includes(whole)) {
      whole = outer;
      outer = this.parentOf(whole);
    }
    const isValue = outer?.kind === "field" && outer.value === whole;
    const values =
      outer?.kind === "field" && isValue ? this.declarationsOf(outer).map((each) => each.value) : [whole];
    return this.fieldsOf(values).get(name) ?? [field];
  }

  private fieldsOf(values: readonly ast.Node[]): Map<string, ast.Field[]> {
    const [first] = values;
    const known = first && this.fieldsByName.get(first);
    if (known) return known;
    const fields = new Map<string, ast.Field[]>();
    for (const field of values.flatMap(mergedFields)) {
      const name = labelName(field.label);
      if (name === undefined) continue;
      if (fields.has(name)) fields.get(name)?.push(field);
      else fields.set(name, [field]);
    }
    if (first) this.fieldsByName.set(first, fields);
    return fields;
  }

  /** The binding of `name` that `node` provides to its child. */
  private boundBy(node: ast.Node, child: ast.Node, name: string): Binding | undefined {
    switch (node.kind) {
      case "file":
      case "struct":
        return this.bindingsOf(node).get(name);
      case "comprehension": {
        const earlier = node.clauses.filter((clause) => clause !== child && clause.end <= child.start);
        return earlier.flatMap(declaredBy).findLast(([declared]) => declared === name)?.[1];
      }
      case "field": {
        if (child !== node.value || node.label.kind !== "list") return undefined;
        if (node.alias?.name === name) return { kind: "field", field: node };
        const [alias] = node.label.elements;
        return alias?.kind === "alias" && alias.name.name === name
          ? { kind: "labelAlias", alias }
          : undefined;
      }
      case "alias":
        return node.name.name === name ? { kind: "valueAlias", alias: node } : undefined;
      default:
        return undefined;
    }
  }

  private bindingsOf(body: Body): Map<string, Binding> {
    let bindings = this.bindings.get(body);
    if (!bindings) {
      // Reversed, so that the first of several declarations stays.
      bindings = new Map(body.decls.flatMap(declaredBy).reverse());
      this.bindings.set(body, bindings);
    }
    return bindings;
  }
}

/** The names that a node may bind for its children. */
function namesMentionedBy(node: ast.Node): string[] {
  if (node.kind === "alias") return [node.name.name];
  if (node.kind === "field") {
    const labels = node.label.kind === "list" ? node.label.elements : [];
    return [node.alias?.name ?? [], labels.flatMap(namesMentionedBy)].flat();
  }
  return children(node)
    .flatMap(declaredBy)
    .map(([name]) => name);
}

/** The names that a declaration or clause brings into scope. A quoted label brings none. */
function declaredBy(node: ast.Node): [string, Binding][] {
  switch (node.kind) {
    case "field":
      if (node.label.kind === "list") return [];
      return [node.alias, node.label].flatMap((name) =>
        name?.kind === "identifier" && name.name !== "_" ? [[name.name, { kind: "field", field: node }]] : [],
      );
    case "let":
      return [[node.name.name, { kind: "let", clause: node }]];
    case "for": {
      const value: [string, Binding] = [node.value.name, { kind: "loopValue", clause: node }];
      return node.key ? [[node.key.name, { kind: "loopKey", clause: node }], value] : [value];
    }
    case "import":
      return node.specs.map((spec) => [importedName(spec), { kind: "import", spec }]);
    default:
      return [];
  }
}

/** Where the name that a reference uses is written. An import without an alias has only its path. */
export function declaringName(binding: Binding, name: string): ast.Node {
  switch (binding.kind) {
    case "field":
      return binding.field.alias?.name === name ? binding.field.alias : binding.field.label;
    case "let":
      return binding.clause.name;
    case "loopKey":
      return binding.clause.key ?? binding.clause;
    case "loopValue":
      return binding.clause.value;
    case "labelAlias":
    case "valueAlias":
      return binding.alias.name;
    case "import":
      return binding.spec.alias ?? binding.spec.path;
  }
}

export function importedName({ alias, path }: ast.ImportSpec): string {
  return alias?.name ?? (path.value.split(/[/:]/).at(-1) ?? "").replace(/@.*/, "");
}

/** The fields that a node gets from its own text, whether or not their conditions hold. */
export function mergedFields(node: ast.Node): ast.Field[] {
  return node.kind === "field" ? [node] : mergedParts(node).flatMap(mergedFields);
}

export function mergedFieldsNamed(node: ast.Node, name: string): ast.Field[] {
  return mergedFields(node).filter(({ label }) => labelName(label) === name);
}

/** The children of a node whose fields become fields of the node itself. */
export function mergedParts(node: ast.Node): readonly ast.Node[] {
  switch (node.kind) {
    case "file":
    case "struct":
      return node.decls;
    case "comprehension":
      return [node.body];
    case "embedding":
    case "parenthesised":
    case "alias":
      return [node.value];
    case "binary":
      return node.operator === "&" ? [node.left, node.right] : [];
    case "call":
      return node.target.kind === "identifier" && node.target.name === "close" ? node.args : [];
    default:
      return [];
  }
}
