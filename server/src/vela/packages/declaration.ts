import type { PureFunction } from "./pure";

/** Whether an action only computes, looks something up, changes something outside, or steers the workflow. */
export type Effect = "pure" | "read" | "write" | "flow";

/** `params` keeps inputs in `$params` and outputs in `$returns`; in the older `flat` they are siblings. */
export type Style = "params" | "flat";

export interface PackageDeclaration {
  /** The last element of the import path, and the `#provider` of its actions. */
  readonly name: string;
  readonly style: Style;
  readonly actions: readonly ActionDeclaration[];
  /** Members that are no calls, as CUE. */
  readonly members?: string;
}

export interface ActionDeclaration {
  /** Without the `#`. */
  readonly name: string;
  /** Its `#do`. */
  readonly handler: string;
  readonly doc: string;
  readonly effect: Effect;
  /** As CUE: the declarations of its inputs, or the type of a single one. */
  readonly inputs?: string;
  /** As CUE: the declarations of its outputs, or the type of a single one. */
  readonly outputs?: string;
  /** `$returns` exists before the call has run, so `call.$returns != _|_` always holds. */
  readonly alwaysReturns?: boolean;
  /** It accepts fields that it does not declare. */
  readonly open?: boolean;
  /** Set if it differs from its package's. */
  readonly style?: Style;
  /** KubeVela declares it, but has no function behind it. */
  readonly unimplemented?: boolean;
  readonly shorthands?: readonly Shorthand[];
  readonly run?: PureFunction;
}

/** Another name for an action, perhaps with some fields fixed. */
export interface Shorthand {
  readonly name: string;
  readonly doc: string;
  readonly fixes?: string;
}

export function sourceOf(declared: PackageDeclaration): string {
  const actions = declared.actions.flatMap((action) => [
    actionSource(action, declared),
    ...(action.shorthands ?? []).map((shorthand) => shorthandSource(shorthand, action)),
  ]);
  const members = declared.members === undefined ? [] : [declared.members.trim()];
  return indent([`package ${declared.name}`, ...actions, ...members].join("\n\n"));
}

function actionSource(action: ActionDeclaration, owner: PackageDeclaration): string {
  const { inputs, outputs } = action;
  const fields =
    (action.style ?? owner.style) === "flat"
      ? [inputs?.trim(), outputs?.trim()]
      : [
          inputs && `// What the call is given.\n$params: ${valueOf(inputs)}`,
          outputs &&
            `// What the call gives back.\n$returns${action.alwaysReturns ? "" : "?"}: ${valueOf(outputs)}`,
        ];
  return [
    `// ${action.doc}`,
    `#${action.name}: {`,
    `#provider: "${owner.name}"`,
    `#do: "${action.handler}"`,
    ...fields.filter((field) => field !== undefined),
    ...(action.open ? ["..."] : []),
    "}",
  ].join("\n");
}

function valueOf(declarations: string): string {
  if (declarations === "...") return "{...}";
  return declarations.includes(":") ? `{\n${declarations.trim()}\n}` : declarations;
}

function shorthandSource({ name, doc, fixes }: Shorthand, action: ActionDeclaration): string {
  return `// ${doc}\n#${name}: #${action.name}${fixes === undefined ? "" : ` & {${fixes}}`}`;
}

/** Indents by brackets, since people read this text when they go to an action's definition. */
function indent(text: string): string {
  let depth = 0;
  const lines = text.replace(/\n\s*\n(?=\s*\})/g, "\n").split("\n");
  const indented = lines.map((padded) => {
    const line = padded.trim();
    if (line.startsWith("}")) depth--;
    const result = line === "" ? "" : "\t".repeat(depth) + line;
    if (line.endsWith("{")) depth++;
    return result;
  });
  return `${indented.join("\n")}\n`;
}

/** The labels of the outermost fields among some declarations. */
export function labelsOf(declarations: string): string[] {
  return [...indent(declarations).matchAll(/^(\w+)\??:/gm)].flatMap(([, label]) => label ?? []);
}
