/** A piece of CUE together with what it can see. Every feature on code starts from one. */
import type { MappedText } from "../../base/mapped-text";
import type { Location, Span } from "../../base/span";
import { Shapes } from "../../cue/shapes/infer";
import { memberOf } from "../../cue/shapes/members";
import { type Member, unknown } from "../../cue/shapes/shape";
import type { Node, SourceFile } from "../../cue/syntax/ast";
import { pathTo } from "../../cue/syntax/tree";
import type { Environment } from "../environment";
import { type Definition, type StatusBlock, statusBlocks, type VelaFile } from "../model";
import { peerField } from "./addon-package";
import { type Analysis, analysisOf } from "./analysis";
import { attributeOf } from "./attributes";
import { contextAt, statusShape } from "./context";
import type { Place } from "./context-fields";
import { packageShape } from "./imports";
import { objectsInContext } from "./objects";
import { withReturnedObject } from "./returned-objects";
import { terraformShape } from "./terraform";

/**
 * `metadata` is the whole file of a definition's CUE form, and so overlaps that definition's other units.
 * `addon` and `plain` are whole files that hold no definition.
 */
export type Role = "template" | StatusBlock | "metadata" | "addon" | "plain";

export class Unit {
  /** Holding it keeps the file's nodes the same for as long as a shape, in any file, leads to this unit. */
  private readonly analysis: Analysis;
  private knownShapes?: Shapes;
  private knownContext?: Member;

  /** `siblings` are the units of the same definition. */
  constructor(
    readonly code: MappedText,
    readonly role: Role,
    readonly environment: Environment,
    readonly definition?: Definition,
    readonly siblings: ReadonlyMap<Role, Unit> = new Map(),
  ) {
    this.analysis = analysisOf(code);
  }

  get syntax(): SourceFile {
    const form = this.definition?.form;
    if (this.role === "metadata" && form?.language === "cue") return form.syntax;
    return this.analysis.treeOf(this.code);
  }

  get shapes(): Shapes {
    return (this.knownShapes ??= new Shapes(this.code.text, this.syntax, {
      source: this.code,
      field: (name) =>
        name === "context" ? this.context : name === "parameter" ? this.parameter : peerField(this, name),
      package: (path) => packageShape(this, path),
      refine: (conjunction) => withReturnedObject(this, conjunction),
    }));
  }

  get template(): Unit | undefined {
    return this.siblings.get("template");
  }

  /** Whether any code of its definition has a syntax error. */
  get isBroken(): boolean {
    return [this, ...this.siblings.values()].some(({ syntax }) => syntax.errors.length > 0);
  }

  get isStatus(): boolean {
    return statusBlocks.some((block) => block === this.role);
  }

  /** Metadata and plain CUE are evaluated nowhere that KubeVela adds to. */
  get place(): Place | undefined {
    const { definition, role } = this;
    if (definition === undefined || role === "metadata") return role === "addon" ? role : undefined;
    const kind = definition.kind === "workload" ? "component" : definition.kind;
    if (role !== "template") return kind === "trait" ? "trait-status" : "component-status";
    return kind === "policy" && attributeOf(definition, "scope") ? "application-policy" : kind;
  }

  /** The properties that this code is given, as its definition or addon declares them. */
  get parameter(): Member | undefined {
    if (this.place === undefined) return undefined;
    const parameters =
      this.role === "addon" ? this.environment.addonOf(this.code.uri)?.parameters : undefined;
    const declaring = parameters ? unitsOf(parameters, this.environment)[0] : this.template;
    const declared = declaring && memberOf(declaring.shapes.of(declaring.syntax), "parameter");
    return (
      declared ?? {
        name: "parameter",
        declarations: [],
        shape: this.definition ? terraformShape(this.definition) : unknown,
      }
    );
  }

  get context(): Member | undefined {
    const { place, role } = this;
    const details = this.siblings.get("details");
    if (place === undefined) return undefined;
    return (this.knownContext ??= contextAt(place, this.environment.version, {
      output: () => objectsInContext(this, "output"),
      outputs: () => objectsInContext(this, "outputs"),
      parameter: () => (place === "trait" ? undefined : this.parameter?.shape),
      status: () => {
        const block = statusBlocks.find((each) => each === role);
        return block && statusShape(block, details?.shapes.of(details.syntax));
      },
    }));
  }

  locate(span: Span): Location {
    return this.code.locate(span);
  }

  textOf({ start, end }: Span): string {
    return this.code.text.slice(start, end);
  }
}

function remembered(
  key: VelaFile | Definition,
  code: MappedText,
  environment: Environment,
  make: () => Unit[],
): Unit[] {
  return analysisOf(code).units.get(key, code.uri, environment, make);
}

/** Where units overlap, the inner one comes first. */
export function unitsOf(file: VelaFile, environment: Environment): Unit[] {
  if (file.language === "yaml" || file.definitions.length > 0) {
    return file.definitions.flatMap((definition) => unitsOfDefinition(definition, environment));
  }
  return remembered(file, file.source, environment, () => [
    new Unit(file.source, environment.addonOf(file.source.uri) ? "addon" : "plain", environment),
  ]);
}

export function unitsOfDefinition(definition: Definition, environment: Environment): Unit[] {
  const { form, status, template } = definition;
  const pieces: [Role, MappedText | undefined][] = [
    ...statusBlocks.map((block): [Role, MappedText | undefined] => [block, status[block]]),
    ["template", template],
    ["metadata", form.language === "cue" ? form.source : undefined],
  ];
  const piece = pieces.find(([, code]) => code)?.[1];
  if (piece === undefined) return [];
  return remembered(definition, piece, environment, () => {
    const units = new Map<Role, Unit>();
    for (const [role, code] of pieces)
      if (code) units.set(role, new Unit(code, role, environment, definition, units));
    return [...units.values()];
  });
}

/** What an Application's `properties` fill. */
export function parameterOf(definition: Definition, environment: Environment): Member {
  const template = unitsOfDefinition(definition, environment).find(({ role }) => role === "template");
  return template?.parameter ?? { name: "parameter", declarations: [], shape: terraformShape(definition) };
}

export interface Cursor {
  readonly unit: Unit;
  /** In the unit's code. */
  readonly offset: number;
  /** The nodes at the cursor, outermost first. */
  readonly path: readonly Node[];
}

export function cursorAt(file: VelaFile, fileOffset: number, environment: Environment): Cursor | undefined {
  for (const unit of unitsOf(file, environment)) {
    const offset = unit.code.fromFile(fileOffset);
    if (offset !== undefined) return { unit, offset, path: pathTo(unit.syntax, offset) };
  }
  return undefined;
}
