/**
 * Writes the schemas of Kubernetes' built-in kinds. They are read from the type declarations of
 * kubernetes-models, which keep the documentation, the enums and the API versions that have been removed.
 */
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import type * as TypeScript from "typescript";
import { type JsonObject, stringsAt } from "../server/src/base/json";
import { type BuiltIns, builtInsFile, type KindSchema } from "../server/src/kubernetes/kinds";
import { markInt32 } from "./integer-widths";
import { listKeys } from "./list-keys";

const root = path.resolve(__dirname, "..");
const target = path.join(root, "dist", builtInsFile);
export const kindPackages = ["kubernetes-models", "@kubernetes-models/apimachinery"].map((name) =>
  path.join(root, "node_modules", name),
);

// TypeScript has one `number`. In the API each is an integer, but for these bounds in a CRD and for a quantity.
const fractions = ["maximum", "minimum", "multipleOf"];
const specialTypes: Readonly<Record<string, JsonObject>> = {
  Quantity: { anyOf: [{ type: "string" }, { type: "number" }] },
  IntOrString: { "x-kubernetes-int-or-string": true },
};

export async function buildKinds(): Promise<void> {
  const helpers = ["list-keys.ts", "integer-widths.ts"].map((name) => path.join(__dirname, name));
  const inputs = [__filename, ...helpers, ...kindPackages];
  if (existsSync(target) && inputs.every((input) => statSync(input).ctimeMs < statSync(target).mtimeMs))
    return;

  const reader = new DeclarationReader((await import("typescript")).default);
  for (const folder of kindPackages) {
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
    for (const file of files)
      if (/(^|[\\/])[A-Z]\w*\.d\.ts$/.test(file) && !/^(_schemas|node_modules)/.test(file))
        await markInt32(reader.read(folder, file), path.join(folder, file.replace(/d\.ts$/, "js")), folder);
  }
  mkdirSync(path.dirname(target), { recursive: true });
  const unfinished = `${target}.${process.pid}`;
  writeFileSync(unfinished, JSON.stringify(reader.builtIns()));
  renameSync(unfinished, target);
}

/** Each file declares one type, `IPodSpec`, and imports others by their full names, `IIoK8sApiCoreV1Volume`. */
class DeclarationReader {
  private readonly types: Record<string, JsonObject> = {};
  private imported = new Map<string, string>();
  private name = "";

  constructor(private readonly ts: typeof TypeScript) {}

  read(folder: string, file: string): JsonObject {
    const { ts } = this;
    const text = readFileSync(path.join(folder, file), "utf8");
    const { statements } = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
    const module = file.replaceAll(path.sep, "/");
    const shortName = path.basename(file, ".d.ts");
    this.name = typeName(module);
    this.imported = new Map();
    for (const statement of statements) {
      if (ts.isImportDeclaration(statement)) this.readImport(statement, module);
      const isOwn =
        (ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement)) &&
        statement.name.text === `I${shortName}`;
      if (!isOwn) continue;
      this.types[this.name] =
        specialTypes[shortName] ??
        (ts.isInterfaceDeclaration(statement)
          ? this.objectOf(statement.members)
          : this.schemaOf(statement.type));
    }
    return this.types[this.name] ?? {};
  }

  builtIns(): BuiltIns {
    const kinds = Object.entries(this.types).flatMap(([name, schema]): KindSchema[] => {
      const [apiVersion] = stringsAt(schema, "properties", "apiVersion", "enum");
      const [kind] = stringsAt(schema, "properties", "kind", "enum");
      if (apiVersion === undefined || kind === undefined) return [];
      const resource = [pluralOf(kind), ...apiVersion.split("/").slice(0, -1)].join(".");
      return [{ apiVersion, kind, resource, schema: { $ref: name } }];
    });
    return { kinds, types: this.types };
  }

  private readImport({ importClause, moduleSpecifier }: TypeScript.ImportDeclaration, module: string): void {
    const bindings = importClause?.namedBindings;
    if (!bindings || !this.ts.isNamedImports(bindings) || !this.ts.isStringLiteral(moduleSpecifier)) return;
    const { text } = moduleSpecifier;
    const from = text.startsWith(".") ? path.posix.join(module, "..", text) : text;
    for (const { name } of bindings.elements) this.imported.set(name.text, typeName(from));
  }

  private schemaOf(type: TypeScript.TypeNode | undefined): JsonObject {
    const { ts } = this;
    if (type === undefined) return {};
    if (ts.isTypeLiteralNode(type)) return this.objectOf(type.members);
    if (ts.isTypeReferenceNode(type)) {
      const name = type.typeName.getText();
      if (name === "Array") return { type: "array", items: this.schemaOf(type.typeArguments?.[0]) };
      const reference = name === `I${path.posix.basename(this.name)}` ? this.name : this.imported.get(name);
      if (reference === undefined) throw new Error(`${this.name} uses the unknown type ${name}.`);
      return { $ref: reference };
    }
    const alternatives = ts.isUnionTypeNode(type) ? type.types : [type];
    const literals = alternatives.flatMap((each) =>
      ts.isLiteralTypeNode(each) && ts.isStringLiteral(each.literal) ? [each.literal.text] : [],
    );
    if (literals.length === alternatives.length) return { type: "string", enum: literals };
    if (alternatives.length > 1) return { anyOf: alternatives.map((each) => this.schemaOf(each)) };
    const keyword = type.getText();
    if (keyword === "number") return { type: "integer" };
    return keyword === "string" || keyword === "boolean" ? { type: keyword } : {};
  }

  private objectOf(members: readonly TypeScript.TypeElement[]): JsonObject {
    const { ts } = this;
    const index = members.find(ts.isIndexSignatureDeclaration);
    if (index) return { type: "object", additionalProperties: this.schemaOf(index.type) };
    // A type without fields, such as RawExtension, stands for any JSON.
    if (members.length === 0) return {};

    const properties: JsonObject = {};
    const required: string[] = [];
    for (const member of members.filter(ts.isPropertySignature)) {
      const name = member.name.getText().replaceAll('"', "");
      const comment = ts.getJSDocCommentsAndTags(member).find(ts.isJSDoc)?.comment;
      const description = ts.getTextOfJSDocComment(comment)?.replaceAll("\\*", "*");
      const key = listKeys[this.name]?.[name];
      properties[name] = {
        ...this.schemaOf(member.type),
        ...(this.name.endsWith("/JSONSchemaProps") && fractions.includes(name) && { type: "number" }),
        ...(description && { description }),
        ...(typeof key === "string" && { "x-kubernetes-patch-merge-key": key }),
      };
      if (!member.questionToken) required.push(name);
    }
    return { type: "object", properties, ...(required.length > 0 && { required }) };
  }
}

/** `apps/v1/Deployment`, `meta/v1/ObjectMeta`. */
function typeName(module: string): string {
  return module.replace(/^(@kubernetes-models\/apimachinery\/)?(apis\/)?/, "").replace(/\.(d\.ts|js)$/, "");
}

function pluralOf(kind: string): string {
  const name = kind.toLowerCase();
  if (name.endsWith("ss")) return `${name}es`;
  return name.endsWith("s") ? name : `${name.replace(/y$/, "ie")}s`;
}
