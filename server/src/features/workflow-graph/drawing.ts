/** Turns tasks into nodes, and what they wait for into edges. */
import type { Location } from "../../base/span";
import type { GraphEdge, GraphNode, GraphPage } from "../../protocol";
import type { Mode } from "../../vela/application/workflow";
import { closesCycle } from "./cycles";
import { type Mention, reads, type Task } from "./tasks";

export const legend: GraphPage["legend"] = {
  solid: "runs next (StepByStep)",
  dashed: "dependsOn",
  dotted: "an output becomes an input",
};

interface Placed {
  readonly id: string;
  readonly task: Task;
  /** The names in its wiring are looked up among those of the same scope. */
  readonly scope: string;
}

export class Drawing {
  readonly nodes: GraphNode[] = [];
  readonly edges: GraphEdge[] = [];
  readonly locations = new Map<string, Location>();
  private readonly placed: Placed[] = [];

  /** Each id starts with `prefix`. Unless the workflow `isWhole`, a component that is not known may give an output. */
  constructor(
    private readonly prefix: string,
    tasks: readonly Task[],
    mode: Mode,
    private readonly isWhole: boolean,
  ) {
    this.place(tasks, mode);
    for (const each of this.placed) this.wire(each);
    const isCyclic = closesCycle(this.nodes, this.edges);
    for (const edge of this.edges.filter((each) => each.line !== "solid" && isCyclic(each))) {
      edge.faulty = true;
      edge.label = edge.label ? `${edge.label} (cycle)` : "cycle";
    }
  }

  private place(tasks: readonly Task[], mode: Mode, group?: string): void {
    let previous: string | undefined;
    for (const task of tasks) {
      const scope = task.kind === "component" && group ? group : this.prefix;
      const isTaken = this.placed.some((each) => each.scope === scope && each.task.name === task.name);
      const fault = isTaken ? `Another ${task.kind} has this name.` : task.fault;
      const id = this.add(`${scope}/${task.name}`, task.location, {
        title: task.name,
        detail: [...task.detail, ...(fault ? [fault] : [])],
        ...(fault && { state: "error" }),
        ...(group && { group }),
      });
      this.placed.push({ id, task, scope });
      if (previous && mode === "StepByStep") this.edges.push({ from: previous, to: id, line: "solid" });
      previous = id;
      this.place(task.members, task.mode, id);
    }
  }

  private wire({ id, task, scope }: Placed): void {
    const peers = this.placed.filter((each) => each.scope === scope);
    for (const mention of task.dependsOn) {
      const from =
        peers.find((each) => each.task.name === mention.name)?.id ??
        this.unknown(`${scope}?name/`, mention, {
          state: "error",
          detail: [`No ${task.kind} has this name.`],
        });
      this.connect({ from, to: id, line: "dashed" });
    }
    for (const mention of task.inputs) {
      const { name } = mention;
      const gives = (output: string): boolean => reads(mention, output);
      const sources = peers.filter((each) => each.task.outputs.some(gives)).map((each) => each.id);
      for (const from of sources) this.connect({ from, to: id, line: "dotted", label: name });
      if (sources.length > 0) continue;
      const from = this.unknown(
        `${scope}?output/`,
        mention,
        this.isWhole
          ? { state: "warning", detail: [`No ${task.kind} has this output.`] }
          : { detail: ["An output from the Application"] },
      );
      this.connect({ from, to: id, line: "dotted" });
    }
  }

  /** Several inputs from one task share an edge. */
  private connect(edge: GraphEdge): void {
    const same = this.edges.find(
      ({ from, to, line }) => from === edge.from && to === edge.to && line === edge.line,
    );
    if (same === undefined) this.edges.push(edge);
    else if (same.label && edge.label && !same.label.split(", ").includes(edge.label))
      same.label += `, ${edge.label}`;
  }

  /** A name that leads nowhere gets one node, which goes to its first mention. */
  private unknown(prefix: string, { name, location }: Mention, node: Partial<GraphNode>): string {
    const id = prefix + name;
    return this.locations.has(id) ? id : this.add(id, location, { title: name, ...node });
  }

  private add(wanted: string, location: Location, node: Omit<GraphNode, "id">): string {
    let id = wanted;
    while (this.locations.has(id)) id += "'";
    this.locations.set(id, location);
    this.nodes.push({ id, ...node });
    return id;
  }
}
