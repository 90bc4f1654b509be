/** Describes CUE's standard library, from the Go sources of the very release that the engine is built from. */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { messageOf } from "../server/src/base/problem";
import type { StandardMember, StandardPackage, StandardParameter } from "../server/src/cue/stdlib";
import type { Field } from "../server/src/cue/syntax/ast";
import { parseCue } from "../server/src/cue/syntax/parser";
import { fieldsNamed, labelName } from "../server/src/cue/syntax/tree";

const root = path.resolve(__dirname, "..");
const bridge = path.join(root, "server/cue-wasm");
const target = path.join(root, "server/src/cue/stdlib/generated.json");

export function buildStandardLibrary(): void {
  const hash = createHash("sha256");
  for (const file of [__filename, path.join(bridge, "go.mod")]) hash.update(readFileSync(file));
  const inputs = hash.digest("hex");
  if (existsSync(target) && readFileSync(target, "utf8").includes(inputs)) return;

  const library = path.join(moduleFolder("cuelang.org/go"), "pkg");
  const packages = readdirSync(library, { recursive: true, encoding: "utf8" })
    .filter((file) => path.basename(file) === "pkg.go")
    .map((file) => path.dirname(file).replaceAll(path.sep, "/"))
    // Only the cue command runs tasks.
    .filter((importPath) => !/^tool(\/|$)/.test(importPath))
    .sort()
    .map((importPath) => readPackage(importPath, path.join(library, importPath)));
  const unfinished = `${target}.${process.pid}`;
  writeFileSync(unfinished, JSON.stringify({ inputs, packages }));
  renameSync(unfinished, target);
}

/** Downloads the module if Go's cache lacks it. */
function moduleFolder(name: string): string {
  const { status, stdout, stderr } = spawnSync("go", ["mod", "download", "-json", name], {
    cwd: bridge,
    env: { ...process.env, GOWORK: "off" },
    encoding: "utf8",
  });
  if (status === 0) return (JSON.parse(stdout) as { Dir: string }).Dir;
  const reason = status === null ? 'There is no "go" on the PATH; see https://go.dev/dl/.' : stderr + stdout;
  throw new Error(`Go could not fetch ${name}, which describes CUE's standard library. ${reason}`);
}

function readPackage(importPath: string, folder: string): StandardPackage {
  const sourceOf = (pattern: RegExp): string =>
    readdirSync(folder)
      .filter((name) => pattern.test(name))
      .map((name) => readFileSync(path.join(folder, name), "utf8"))
      .join("\n");
  const registry = sourceOf(/^pkg\.go$/);
  const go = sourceOf(/(?<!_test|^pkg)\.go$/);
  const native = registry
    .split(/^\t\tName: +/m)
    .slice(1)
    .map((entry) => readNative(entry, go));
  return {
    path: importPath,
    doc: commentText(/^\/\/ Package .*\n(?:\/\/.*\n)*/m.exec(go)?.[0] ?? ""),
    members: [
      ...native,
      ...readCueMembers(/CUE: `\{([^`]*)\}`/.exec(registry)?.[1] ?? "", sourceOf(/\.cue$/)),
    ],
  };
}

/** The registry has the kinds that CUE checks. The Go function has names, element types and a comment. */
function readNative(entry: string, go: string): StandardMember {
  const name = /^"(\w+)"/.exec(entry)?.[1] ?? "";
  const constant = /Const: +(".*"),/.exec(entry)?.[1];
  if (constant !== undefined) {
    const declared = new RegExp(`((?:^\\t?//.*\\n)*)^(?:\\t|const )${name} *=.*?(//.*)?$`, "m").exec(go);
    const doc = commentText(declared?.[1] || (declared?.[2] ?? ""));
    return { kind: "constant", name, doc, value: JSON.parse(constant) as string };
  }

  const declared = new RegExp(`((?:^//.*\\n)*)^func ${name}\\((.*?)\\) \\(?(.*?)\\)? \\{`, "m").exec(go);
  const [, comment = "", inputs = "", outputs = ""] = declared ?? [];
  const goParameters = goFields(inputs);
  const kinds = [...entry.matchAll(/\{Kind: ([^,}]+)(?:, Value: (\w+))?\}/g)];
  if (!declared || kinds.length !== goParameters.length) throw new Error(`Cannot read the builtin ${name}.`);
  const parameters = goParameters.map(({ name, type }, index): StandardParameter => {
    const [, kind = "", value = ""] = kinds[index] ?? [];
    return { name, type: cueType(kind, type), optional: value.endsWith("Default") };
  });
  const resultKind = /Result: +(.*),/.exec(entry)?.[1] ?? "";
  const result = cueType(resultKind, outputs.split(",")[0]?.split(" ").at(-1) ?? "");
  return { kind: "function", name, doc: commentText(comment), parameters, result };
}

/** In `a, b string`, the first takes its type from the second. */
function goFields(list: string): { name: string; type: string }[] {
  const fields = list === "" ? [] : list.split(", ").map((field) => field.split(" "));
  return fields.map(([name = ""], index) => ({
    name,
    type: fields.slice(index).find((field) => field.length > 1)?.[1] ?? "",
  }));
}

const cueKinds: Record<string, string> = { Top: "_", Bottom: "bool", Struct: "{...}" };

function cueType(kinds: string, goType: string): string {
  return [...kinds.matchAll(/adt\.(\w+)Kind/g)]
    .map(([, kind = ""]) => (kind === "List" ? listType(goType) : (cueKinds[kind] ?? kind.toLowerCase())))
    .join(" | ");
}

function listType(goType: string): string {
  const element = goType.replace(/^\[\]/, "");
  if (element.startsWith("[]")) return `[...${listType(element)}]`;
  if (element === "map[string]string") return "[...{[string]: string}]";
  if (element === "string") return "[...string]";
  if (/^(u?int|rune)$/.test(element)) return "[...int]";
  return element.endsWith("Decimal") ? "[...number]" : "[...]";
}

/** The registry has these without their comments, which are in the package's own CUE files. */
function readCueMembers(registered: string, commented: string): StandardMember[] {
  const fields = parseCue(registered).decls.filter((decl) => decl.kind === "field");
  const documented = parseCue(commented).decls;
  const textOf = ({ value }: Field): string => registered.slice(value.start, value.end);
  return [...new Set(fields.flatMap(({ label }) => labelName(label) ?? []))].map((name) => {
    const values = fieldsNamed(fields, name).map(textOf);
    const comments = fieldsNamed(documented, name)[0]?.doc ?? [];
    return {
      kind: "constant",
      name,
      doc: commentText(comments.map(({ text }) => `//${text}`).join("\n")),
      value: values.length > 1 ? `{${values.join(", ")}}` : values.join(""),
    };
  });
}

function commentText(comment: string): string {
  return comment.replace(/^\t?\/\/ ?/gm, "").trim();
}

if (require.main === module) {
  try {
    buildStandardLibrary();
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
