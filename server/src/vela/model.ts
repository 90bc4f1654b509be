import type { JsonObject } from "../base/json";
import type { MappedText } from "../base/mapped-text";
import type { Problem } from "../base/problem";
import type { Location } from "../base/span";
import type { Field, SourceFile } from "../cue/syntax/ast";
import type { YamlMap } from "../yaml/node";

/** What a file holds, as far as reading without evaluating can tell. */
export interface VelaFile {
  readonly source: MappedText;
  readonly language: "cue" | "yaml";
  readonly definitions: readonly Definition[];
  readonly applications: readonly Application[];
  /** Policy and Workflow resources, which an Application can refer to by name. */
  readonly referables: readonly Referable[];
  /** What reading found wrong in what is, or was meant to be, KubeVela's. */
  readonly problems: readonly Problem[];
}

export const definitionKinds = ["component", "trait", "policy", "workflow-step", "workload"] as const;
export type DefinitionKind = (typeof definitionKinds)[number];

export const resourceKinds: Readonly<Record<DefinitionKind, string>> = {
  component: "ComponentDefinition",
  trait: "TraitDefinition",
  policy: "PolicyDefinition",
  "workflow-step": "WorkflowStepDefinition",
  workload: "WorkloadDefinition",
};

/** In the order of evaluation. */
export const statusBlocks = ["details", "healthPolicy", "customStatus"] as const;
export type StatusBlock = (typeof statusBlocks)[number];

/** A definition in either form. Its pieces of CUE map back to the file, so most code need not know which. */
export interface Definition {
  readonly type: "definition";
  readonly kind: DefinitionKind;
  readonly name: string;
  /** Of the name. */
  readonly location: Location;
  /** The imports, then the template's body. A Terraform component has none. */
  readonly template?: MappedText;
  readonly status: Partial<Record<StatusBlock, MappedText>>;
  readonly form: CueForm | YamlForm;
}

export interface CueForm {
  readonly language: "cue";
  readonly source: MappedText;
  readonly syntax: SourceFile;
  readonly metadata: Field;
}

/** A resource in a YAML document, or nested in one. */
export interface YamlForm {
  readonly language: "yaml";
  readonly node: YamlMap;
  /** The syntax errors of its document. */
  readonly problems: readonly Problem[];
  /** Its document has Helm expressions. */
  readonly templated: boolean;
}

export interface Application {
  readonly type: "application";
  readonly name: string;
  /** Of the name. */
  readonly location: Location;
  readonly form: YamlForm;
}

export interface Referable {
  readonly kind: "Policy" | "Workflow";
  readonly name: string;
  readonly node: YamlMap;
}

/** Resolves the names that an Application uses. */
export interface Catalog {
  /** The first hit, as seen from the file `from`. A component type falls back to a workload of that name. */
  find(kind: DefinitionKind, name: string, from: string): Definition | undefined;
  /** The hit for every name of that kind. */
  list(kind: DefinitionKind, from: string): Definition[];
  findReferable(kind: Referable["kind"], name: string, from: string): Referable | undefined;
}

/** A Kubernetes object. */
export type Resource = JsonObject;
