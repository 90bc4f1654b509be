import type { JsonObject } from "../base/json";
import type { MappedText } from "../base/mapped-text";
import type { Problem } from "../base/problem";
import type { Location } from "../base/span";
import type { Field, SourceFile } from "../cue/syntax/ast";
import type { YamlMap } from "../yaml/node";
import type { Suite } from "./cases/model";

/** What a file holds, as far as reading without evaluating can tell. */
export interface VelaFile {
  readonly source: MappedText;
  readonly language: "cue" | "yaml";
  readonly definitions: readonly Definition[];
  readonly applications: readonly Application[];
  /** Policy and Workflow resources, which an Application can refer to by name. */
  readonly referables: readonly Referable[];
  /** Only a case file has this list. */
  readonly suites?: readonly Suite[];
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
  /** What `type: NAME@v…` knows it by, without the `v`. */
  readonly revision?: string;
  /** It lies in a DefinitionRevision, and so answers only to a type that names its revision. */
  readonly isSnapshot?: boolean;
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
  /** Its document has Helm expressions. */
  readonly templated: boolean;
}

/** Resolves the names that an Application uses. */
export interface Catalog {
  /**
   * Resolves a `type` as it is written at a place, with or without `@v…`. The Application there gives its namespace
   * and `autoUpdate`. A component type falls back to a workload of that name.
   */
  lookUp(kind: DefinitionKind, type: string, at: Location): Lookup;
  /** What `lookUp` finds at the start of the file `from`. */
  find(kind: DefinitionKind, type: string, from: string): Definition | undefined;
  /** The hit for every name of that kind. */
  list(kind: DefinitionKind, from: string): readonly Definition[];
  /** One that can be in the namespace of the Application at that place, unless any will do. */
  findReferable(
    kind: Referable["kind"],
    name: string,
    at: Location,
    inAnyNamespace?: boolean,
  ): Referable | undefined;
}

export interface Lookup {
  readonly definition?: Definition;
  /** Those that had as good a claim. */
  readonly rivals: readonly Definition[];
  /** Those at hand, if the revision that was asked for is not. The latest definition then stands in for it. */
  readonly otherRevisions?: readonly string[];
  /** The only source that was asked, as `.vela-ls.yaml` writes it. */
  readonly pin?: string;
}

/** A Kubernetes object. */
export type Resource = JsonObject;
