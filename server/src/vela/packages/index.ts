import type { Cue, Packages, Value } from "../../cue/engine/engine";
import type { Library } from "../../cue/engine/evaluator";
import * as application from "./application-packages";
import {
  type ActionDeclaration,
  type Effect,
  labelsOf,
  type PackageDeclaration,
  sourceOf,
  type Style,
} from "./declaration";
import { helm } from "./helm-package";
import { op } from "./op-package";
import type { Filling } from "./pure";
import { ql, query } from "./query-packages";
import * as template from "./template-packages";
import * as workflow from "./workflow-packages";

export { ProviderError } from "./pure";

/** What an import of `vela/*` means depends on who imports it. */
export type PackageSet = "template" | "application-policy" | "workflow";

/** A provider function. Where several names share one, as `http.#Get` and `http.#Do`, it has the first. */
export interface Action {
  /** As users write it: `kube.#Apply`. */
  readonly name: string;
  readonly effect: Effect;
  readonly style: Style;
  /** The fields of a call that are no inputs. */
  readonly outputs: readonly string[];
  /** Only a pure action can run. It throws a `ProviderError` where KubeVela's function fails. */
  readonly run?: (cue: Cue, call: Value) => Promise<Filling>;
}

const everyTemplate = [template.base64, template.cue, template.http, template.kube];

const declarations: Record<PackageSet, readonly PackageDeclaration[]> = {
  template: [...everyTemplate, template.config, helm],
  "application-policy": everyTemplate,
  workflow: [
    ...[
      workflow.builtin,
      workflow.kube,
      workflow.http,
      workflow.email,
      workflow.metrics,
      workflow.time,
      workflow.util,
    ],
    ...[application.config, application.multicluster, application.oam, application.terraform],
    ...[query, ql, op, helm],
  ],
};

const sources: Partial<Record<PackageSet, Readonly<Record<string, string>>>> = {};

/** The CUE text of each package, by import path. */
export function packageSources(set: PackageSet): Readonly<Record<string, string>> {
  return (sources[set] ??= Object.fromEntries(
    declarations[set].map((each) => [`vela/${each.name}`, sourceOf(each)]),
  ));
}

/** The sources that `text` may import. It spares the engine from decoding all the others. */
export function packagesFor(set: PackageSet, text: string, libraries: readonly Library[] = []): Packages {
  const own = Object.entries(packageSources(set)).filter(([path]) => text.includes(path));
  return Object.fromEntries([
    ...own.map(([path, source]) => [path, [source]] as const),
    ...libraries.map(({ path, files }) => [path, files] as const),
  ]);
}

/** The function that a call's `#provider` and `#do` name. */
export function findAction(set: PackageSet, provider: string, action: string): Action | undefined {
  const owner = declarations[set].find((each) => each.name === provider);
  const declared = owner?.actions.find((each) => each.handler === action && !each.unimplemented);
  if (owner === undefined || declared === undefined) return undefined;
  const { name, effect, style = owner.style, outputs = "", run } = declared;
  return {
    name: `${provider}.#${name}`,
    effect,
    style,
    outputs: style === "flat" ? labelsOf(outputs) : ["$returns"],
    run: run && ((cue, call) => run(cue, call, style)),
  };
}

/** Whether any set has it. */
export function isBuiltInPackage(path: string): boolean {
  return [...declarations.template, ...declarations.workflow].some(({ name }) => path === `vela/${name}`);
}

/** The declaration behind a member such as `#Apply`, or behind a shorthand for one. */
export function declarationOf(
  set: PackageSet,
  path: string,
  member: string,
): (ActionDeclaration & { readonly style: Style }) | undefined {
  const owner = declarations[set].find(({ name }) => path === `vela/${name}`);
  const action = owner?.actions.find((each) =>
    [each, ...(each.shorthands ?? [])].some(({ name }) => member === `#${name}`),
  );
  return owner && action && { ...action, style: action.style ?? owner.style };
}
