/** One value of a template, worked out lazily from all that is unified into it. */
import { isObject, type Json, valueAt } from "../../../base/json";
import { placeholder } from "../../render/unknowns";
import { join, type Trail } from "./trail";

/** A list index, a regular label, or a `hiddenKey`. */
export type Key = string | number;

export function hiddenKey(name: string): string {
  return `\0${name}`;
}

function isRegular(key: Key): boolean {
  return typeof key === "number" || !key.startsWith("\0");
}

/** How something is unified. A weak one is a default, or a guess, and yields to any other. */
export interface Manner {
  readonly trail: Trail;
  readonly weak: boolean;
}

export interface Conjunct extends Manner {
  apply(into: Vertex, manner: Manner): void;
}

/** What one conjunct says the value is. An opaque value cannot be looked into. */
export interface Fact extends Manner {
  readonly shape: "scalar" | "list" | "struct" | "opaque";
  readonly value?: Json;
}

/** Work that must wait until the plain fields are known, such as a comprehension. */
interface Task {
  declares(key: Key): boolean;
  run(): void;
}

/** A pattern constraint, or the rest of a list. */
type Pattern = (key: Key, vertex: Vertex) => void;

export class Vertex {
  readonly conjuncts: Conjunct[] = [];
  readonly facts: Fact[] = [];
  /** Types and bounds. */
  readonly tests: ((value: Json) => boolean)[] = [];
  readonly tasks: Task[] = [];
  /** Disjunctions, which are decided last. */
  readonly choices: (() => void)[] = [];
  /** It reads something that does not exist. */
  failed = false;
  /** It is declared as more than an optional field. */
  present = false;
  /** A patch tag makes it replace what it patches. */
  replaces = false;
  /** Its trail, which holds until it learns another fact. */
  known?: { readonly facts: number; readonly trail: Trail };

  private readonly children = new Map<Key, Vertex>();
  private readonly patterns: Pattern[] = [];
  private readonly copied = new Set<Conjunct>();
  private applied = 0;
  private busy = false;

  /**
   * `actual` is what CUE made of it, which beats whatever is worked out here. `input` is set at and below
   * `parameter` and `context`.
   */
  constructor(
    readonly actual?: Json,
    readonly input?: { readonly name: "parameter" | "context"; readonly path: readonly Key[] },
  ) {}

  static of(...conjuncts: Conjunct[]): Vertex {
    const vertex = new Vertex();
    vertex.conjuncts.push(...conjuncts);
    return vertex;
  }

  /** The child under `key`, made if need be. */
  declare(key: Key, made?: Vertex): Vertex {
    let child = this.children.get(key);
    if (child === undefined) {
      const input = this.input && { ...this.input, path: [...this.input.path, key] };
      child = made ?? new Vertex(valueAt(this.actual, key), isRegular(key) ? input : undefined);
      this.children.set(key, child);
      for (const pattern of this.patterns) if (isRegular(key)) pattern(key, child);
    }
    return child;
  }

  constrain(pattern: Pattern): void {
    this.patterns.push(pattern);
    for (const [key, child] of this.children) if (isRegular(key)) pattern(key, child);
  }

  /** What a further element of the list would be. */
  rest(): Vertex | undefined {
    const rest = new Vertex();
    for (const pattern of this.expand().patterns) pattern(Number.MAX_SAFE_INTEGER, rest);
    return rest.conjuncts.length > 0 ? rest : undefined;
  }

  /** As in CUE, a reference unifies the other's conjuncts anew, so that their own references bind here. */
  copy(other: Vertex, { trail, weak }: Manner): void {
    for (const conjunct of [...other.conjuncts]) {
      if (other === this || this.copied.has(conjunct)) continue;
      this.copied.add(conjunct);
      conjunct.apply(this, { trail: join(trail, conjunct.trail), weak: weak || conjunct.weak });
    }
  }

  expand(): this {
    if (this.busy) return this;
    this.busy = true;
    for (let step = this.nextStep(); step; step = this.nextStep()) step();
    this.busy = false;
    return this;
  }

  private nextStep(): (() => void) | undefined {
    const conjunct = this.conjuncts[this.applied];
    if (conjunct) {
      this.applied++;
      return () => conjunct.apply(this, conjunct);
    }
    const task = this.tasks.shift();
    return task ? () => task.run() : this.choices.shift();
  }

  /** A child that exists. This may be asked in the midst of expanding, by a condition on a sibling. */
  get(key: Key): Vertex | undefined {
    this.expand();
    for (let index; (index = this.tasks.findIndex((task) => task.declares(key))) >= 0;)
      this.tasks.splice(index, 1)[0]?.run();
    if (isRegular(key) && isContainer(this.actual))
      return valueAt(this.actual, key) === undefined ? undefined : this.declare(key);
    const child = this.children.get(key);
    return child?.present ? child : undefined;
  }

  /** Of the regular fields or the elements. */
  keys(): Key[] {
    this.expand();
    if (Array.isArray(this.actual)) return [...this.actual.keys()];
    return isObject(this.actual) ? Object.keys(this.actual) : this.presentKeys();
  }

  presentKeys(): Key[] {
    return [...this.children].flatMap(([key, child]) => (child.present && isRegular(key) ? [key] : []));
  }

  declares(key: Key): boolean {
    return this.children.has(key);
  }

  /** CUE has left it incomplete. */
  get isHole(): boolean {
    return this.actual === placeholder;
  }

  get isOpaque(): boolean {
    return this.expand().facts.some(({ shape }) => shape === "opaque");
  }

  /** Undefined while it is incomplete. */
  shape(): Fact["shape"] | undefined {
    const { actual, facts } = this.expand();
    if (actual !== undefined) return this.isHole ? "opaque" : shapeOf(actual);
    const has = (shape: Fact["shape"], weak: boolean): boolean =>
      facts.some((fact) => fact.shape === shape && (weak || !fact.weak));
    return (
      (["scalar", "list", "struct"] as const).find((shape) => has(shape, false)) ??
      (["scalar", "list", "opaque", "struct"] as const).find((shape) => has(shape, true))
    );
  }

  /** Undefined unless it is concrete. With `partly`, fields that are not are left out. */
  json(partly = false): Json | undefined {
    const shape = this.shape();
    if (shape === undefined || shape === "opaque") return undefined;
    if (this.actual !== undefined) return this.actual;
    if (shape === "scalar") return strongest(this.facts.filter((fact) => fact.shape === shape))[0]?.value;
    const entries = this.keys().flatMap((key) => {
      const value = this.get(key)?.json(partly);
      return value === undefined ? [] : [[key, value] as const];
    });
    if (!partly && entries.length < this.keys().length) return undefined;
    return shape === "list" ? entries.map(([, value]) => value) : Object.fromEntries(entries);
  }

  /** Whether it is bottom, as far as `depth` levels down. */
  conflicts(depth: number): boolean {
    const strong = this.expand().facts.filter(({ weak, shape }) => !weak && shape !== "opaque");
    const [first] = strong;
    if (this.failed || strong.some(({ shape, value }) => shape !== first?.shape || value !== first.value))
      return true;
    if (first === undefined) return false;
    const sample =
      first.shape === "scalar" ? (first.value ?? null) : first.shape === "list" ? this.keys() : {};
    if (!this.tests.every((test) => test(sample))) return true;
    return depth > 0 && this.presentKeys().some((key) => this.get(key)?.conflicts(depth - 1) ?? true);
  }
}

export function strongest(facts: readonly Fact[]): readonly Fact[] {
  return facts.some(({ weak }) => !weak) ? facts.filter(({ weak }) => !weak) : facts;
}

export function shapeOf(value: Json): Fact["shape"] {
  return Array.isArray(value) ? "list" : isObject(value) ? "struct" : "scalar";
}

function isContainer(value: Json | undefined): boolean {
  return typeof value === "object" && value !== null;
}
