import { nearestTo } from "../../../base/spelling";
import { memberOf } from "../../../cue/shapes/members";
import { standardPackages } from "../../../cue/stdlib";
import type { Identifier, ImportSpec } from "../../../cue/syntax/ast";
import type { Place } from "../../../vela/analysis/context-fields";
import {
  importablePaths,
  packageName,
  canImport,
  importsOf,
  packageShape,
} from "../../../vela/analysis/imports";
import { identifiersIn, pickedName, referencesIn } from "../../../vela/analysis/references";
import type { Unit } from "../../../vela/analysis/unit";
import { isBuiltInPackage } from "../../../vela/packages";
import { importablePackages } from "../../../vela/packages/availability";
import { generatedApiVersion } from "../../../vela/packages/former-packages";
import { cueReleaseOf, isAtLeast, type Version } from "../../../vela/version";
import { importEdit } from "../../imports";
import { type Finding, replacing, type Rule } from "../rule";
import { importPathOf } from "./uses";

export const unknownPackage: Rule = {
  code: "unknown-package",
  severity: "error",
  summary: "The package does not exist, cannot be imported here, or is used without an import.",
  details: `All code can import CUE's standard library. The rest depends on the place and the KubeVela version.

| Place | Packages |
|---|---|
| Component, trait | From 1.10.3 \`vela/base64\`, \`vela/cue\`, \`vela/http\`, \`vela/kube\` and external packages; from 1.11 \`vela/config\` and \`vela/helm\` |
| Workflow step | \`vela/op\` and \`vela/ql\`; from 1.10 \`vela/builtin\`, \`vela/kube\` and the others, and external packages |
| Policy | None: the webhook compiles it as plain CUE |
| Status block | None. Only a block written as a string can import at all |

The controller has no \`cue.mod\`, so a module's packages are out of its reach. To share code, put it in a
\`cue.oam.dev/v1alpha1\` \`Package\`, which is found in the workspace and on the connected cluster. The packages
\`kube/…\` that were generated from the cluster's API ended with 1.9.`,
  example: {
    "pause.cue": `import "vela/buildin"

pause: type: "workflow-step"
template: wait: buildin.#Suspend
`,
  },

  *check(unit) {
    if (unit.role === "metadata") return;
    for (const spec of importsOf(unit)) {
      const fault = importFault(spec, unit);
      if (fault) yield { span: spec.path, spoils: spec, ...fault };
    }
    yield* missingImports(unit);
  },
};

type Fault = Omit<Finding, "span">;

/** They compile, though only `cue cmd` runs their tasks. */
const toolPackage = /^tool(?:\/(?:cli|exec|file|http|os))?$/;

export function importFault(spec: ImportSpec, unit: Unit): Fault | undefined {
  const path = importPathOf(spec);
  const { version } = unit.environment;
  if (path === "" || toolPackage.test(path)) return undefined;
  if (importablePaths(unit).includes(path))
    return standardPackages().has(path) ? undefined : trapIn(path, unit);
  if (standardPackages().has(path))
    return {
      message: `KubeVela ${version} has CUE ${cueReleaseOf(version)}, which is older than the package ${path}.`,
    };
  // An addon's files are compiled by the command line, with packages of their own.
  if (unit.role === "addon") return undefined;
  if (generatedApiVersion(path) && !isAtLeast(version, "1.10") && !unit.isStatus) return undefined;
  const reason = whyNotHere(path, unit) ?? whyNowhere(path);
  if (reason) return { message: reason };

  const meant = meantPackage(path, unit);
  const advice = meant
    ? `Did you mean ${meant}?`
    : path.startsWith("vela/")
      ? ""
      : "If it is an external one, add its Package resource to the workspace, or connect to its cluster.";
  const message = `There is no package ${JSON.stringify(path)}. ${advice}`.trim();
  if (meant === undefined) return { message };
  const related = identifiersIn(unit)
    .filter((each) => each.name === packageName(meant) && !unit.shapes.scopes.resolve(each))
    .map((span) => ({ span, message: "Used here" }));
  return { message, related, fixes: [replacing(spec.path, JSON.stringify(meant))] };
}

function meantPackage(path: string, unit: Unit): string | undefined {
  const paths = importablePaths(unit);
  // A shared folder such as vela/ must not make unlike names look alike.
  const name = nearestTo(packageName(path), paths.map(packageName));
  const named = (wanted: string | undefined): string[] =>
    paths.filter((each) => packageName(each) === wanted);
  const candidates = named(packageName(path)).length > 0 ? named(packageName(path)) : named(name);
  return (
    nearestTo(path, candidates) ??
    (path.includes("/") && !path.startsWith("vela/") ? undefined : candidates[0])
  );
}

function trapIn(path: string, { definition, environment: { version } }: Unit): Fault | undefined {
  if (definition?.kind === "policy" && isAtLeast(version, "1.10"))
    return {
      message: `KubeVela's webhook compiles a policy as plain CUE, and so refuses one that imports ${path}.`,
    };
  if (path !== "vela/terraform") return undefined;
  const message =
    "vela/terraform refers to a #Component that it never declares, and is unlikely to compile. vela/op has the same actions.";
  return { message, severity: "warning" };
}

const importers: readonly [Place, string][] = [
  ["component", "components and traits"],
  ["workflow-step", "workflow steps"],
];

const laterReleases = ["1.10.0", "1.10.3", "1.11"] as Version[];

/** For a package that exists, in another place or release. */
function whyNotHere(path: string, { place, environment, isStatus, definition }: Unit): string | undefined {
  const { version, externalPackages } = environment;
  if (!isBuiltInPackage(path) && !externalPackages.some((each) => each.path === path)) return undefined;
  if (isStatus) return `A status block can import only CUE's standard library, not ${path}.`;
  const has = (where: Place, release: Version): boolean =>
    importablePackages(where, { version: release, externalPackages }).has(path);
  const release = place && laterReleases.find((each) => !isAtLeast(version, each) && has(place, each));
  const subject = `a ${definition?.kind.replace("-", " ")}`;
  if (release) return `In KubeVela ${version}, ${subject} cannot import ${path}. That came with ${release}.`;
  const others = importers
    .filter(([where]) => laterReleases.some((each) => has(where, each)))
    .map(([, name]) => name);
  return `The package ${path} is for ${others.join(" and for ")}; ${subject} cannot import it.`;
}

function whyNowhere(path: string): string | undefined {
  if (path === "vela/op/v1") return "vela/op/v1 ended with KubeVela 1.9. Import vela/op.";
  if (path.startsWith("kube/") || (/^(?:k8s\.io|oam\.dev)\//.test(path) && generatedApiVersion(path)))
    return `Only templates through KubeVela 1.9 can import ${path}. Write apiVersion and kind out instead.`;
  if (!/^[^/]*\./.test(path)) return undefined;
  return `${path} looks like a CUE module's package, but the controller has no cue.mod and cannot resolve it. Copy the code into the template, or share it as a Package resource.`;
}

/** One finding for each package, at its first use. */
function* missingImports(unit: Unit): Iterable<Finding> {
  const unbound = new Map<string, { reference: Identifier; member: string }>();
  for (const node of referencesIn(unit)) {
    if (node.kind !== "selector" || node.target.kind !== "identifier") continue;
    const member = pickedName(node) ?? "";
    if (/^[A-Z#]/.test(member) && !unbound.has(node.target.name) && !unit.shapes.scopes.resolve(node.target))
      unbound.set(node.target.name, { reference: node.target, member });
  }
  const misspelt = importsOf(unit)
    .filter((spec) => !importablePaths(unit).includes(importPathOf(spec)))
    .map((spec) => meantPackage(importPathOf(spec), unit));
  for (const [name, { reference, member }] of unbound) {
    const named = importablePaths(unit).filter((path) => packageName(path) === name);
    const fitting = named.filter((path) => memberOf(packageShape(unit, path) ?? [], member));
    // An addon's files see each other's fields, one of which may have the name of a package.
    const paths = fitting.length > 0 || unit.role === "addon" ? fitting : named;
    if (paths.length > 0 && !paths.some((path) => misspelt.includes(path)))
      yield { ...missingImport(reference, paths, unit), related: otherUses(reference, unit) };
    const reason =
      named.length === 0 &&
      member.startsWith("#") &&
      unit.role !== "addon" &&
      whyNotHere(`vela/${name}`, unit);
    if (reason) yield { span: reference, message: reason };
  }
}

function otherUses(first: Identifier, unit: Unit): Finding["related"] {
  return identifiersIn(unit)
    .filter((each) => each !== first && each.name === first.name && !unit.shapes.scopes.resolve(each))
    .map((span) => ({ span, message: "Also used here" }));
}

function missingImport(reference: Identifier, paths: readonly string[], unit: Unit): Finding {
  const quoted = paths.map((path) => JSON.stringify(path)).join(" or ");
  const alias = importsOf(unit).find((spec) => paths.includes(importPathOf(spec)))?.alias?.name;
  if (alias)
    return {
      span: reference,
      message: `${quoted} is imported as ${alias}.`,
      fixes: [replacing(reference, alias)],
    };
  const obstacle = canImport(unit)
    ? ""
    : " The file's imports serve only the template: write this block as a string that has its own.";
  const fixes = paths.flatMap((path) => {
    const edit = importEdit(unit, path);
    return edit ? [{ title: `Import "${path}"`, edits: [], fileEdits: [edit] }] : [];
  });
  return { span: reference, message: `${quoted} is not imported.${obstacle}`, fixes };
}
