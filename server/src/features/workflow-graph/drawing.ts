/** Turns tasks into nodes, and what they wait for into edges. */
import type { Location } from "../../base/span";
import type { GraphEdge, GraphNode, GraphPage } from "../../protocol";
import type { Task, Unresolved, Wait, Waits } from "../../vela/application/waits";
import { detailOf, locationOf } from "./captions";

export const legend: GraphPage["legend"] = {
  solid: "runs next (StepByStep)",
  dashed: "dependsOn",
  dotted: "an output becomes an input",
};

const lines = { order: "solid", member: "solid", dependsOn: "dashed", input: "dotted" } as const;

export class Drawing {
  readonly nodes: GraphNode[] = [];
  readonly edges: GraphEdge[] = [];
  readonly locations = new Map<string, Location>();
  private readonly ids = new Map<Task, string>();

  /** Each id starts with `prefix`. Unless the workflow `isWhole`, a component that is not known may give an output. */
  constructor(
    private readonly prefix: string,
    private readonly waits: Waits,
    private readonly isWhole: boolean,
  ) {
    this.place(waits.tasks);
    for (const wait of waits.resolved.filter(({ name }) => !name)) this.draw(wait);
    for (const wait of waits.resolved.filter(({ name }) => name)) this.draw(wait);
    for (const each of waits.unresolved) this.drawUnresolved(each);
    for (const edge of this.edges.filter(({ faulty }) => faulty))
      edge.label = edge.label ? `${edge.label} (cycle)` : "cycle";
  }

  private place(tasks: readonly Task[], group?: string): void {
    for (const task of tasks) {
      const wanted = `${task.step ? this.prefix : group}/${task.name}`;
      const fault = this.locations.has(wanted)
        ? `Another ${nounOf(task)} has this name.`
        : this.faultOf(task);
      const id = this.add(wanted, locationOf(task), {
        title: task.name,
        detail: [...detailOf(task), ...(fault ? [fault] : [])],
        ...(fault && { state: "error" }),
        ...(group && { group }),
      });
      this.ids.set(task, id);
      if (task.members.some((member) => this.isWorthDrawing(member))) this.place(task.members, id);
    }
  }

  /** The components of a `deploy` are drawn only if one of them waits. */
  private isWorthDrawing(member: Task): boolean {
    const { resolved, unresolved } = this.waits;
    return member.step !== undefined || [...resolved, ...unresolved].some(({ task }) => task === member);
  }

  private faultOf({ step, parts }: Task): string | undefined {
    const wanted = step?.type === "apply-component" ? step.properties?.component : undefined;
    const isMissing = this.isWhole && typeof wanted === "string" && parts.every((part) => part === step);
    return isMissing ? `There is no component ${wanted}.` : undefined;
  }

  private draw(wait: Wait): void {
    const { task, awaited, reason, name } = wait;
    const [from, to] = [this.ids.get(awaited), this.ids.get(task)];
    if (from === undefined || to === undefined) return;
    const edge = this.connect({
      from,
      to,
      line: lines[reason],
      ...(reason === "input" && { label: name?.text }),
    });
    if (name && this.waits.cycleFrom(wait)) edge.faulty = true;
  }

  /** A name that leads nowhere gets one node, which goes to its first mention. */
  private drawUnresolved({ task, reason, name, within }: Unresolved): void {
    const scope = (within && this.ids.get(within)) ?? this.prefix;
    const from = `${scope}?${reason === "input" ? "output" : "name"}/${name.text}`;
    const nobody = `No ${nounOf(task)}${within ? " of this step" : ""}`;
    const node: Partial<GraphNode> =
      reason === "dependsOn"
        ? { state: "error", detail: [`${nobody} has this name.`] }
        : this.isWhole
          ? { state: "warning", detail: [`${nobody} has this output.`] }
          : { detail: ["An output from the Application"] };
    if (!this.locations.has(from)) this.add(from, name.location, { title: name.text, ...node });
    const to = this.ids.get(task);
    if (to !== undefined) this.connect({ from, to, line: lines[reason] });
  }

  /** Several inputs from one task share an edge. */
  private connect(edge: GraphEdge): GraphEdge {
    const same = this.edges.find(
      ({ from, to, line }) => from === edge.from && to === edge.to && line === edge.line,
    );
    if (same === undefined) this.edges.push(edge);
    else if (same.label && edge.label && !same.label.split(", ").includes(edge.label))
      same.label += `, ${edge.label}`;
    return same ?? edge;
  }

  private add(wanted: string, location: Location, node: Omit<GraphNode, "id">): string {
    let id = wanted;
    while (this.locations.has(id)) id += "'";
    this.locations.set(id, location);
    this.nodes.push({ id, ...node });
    return id;
  }
}

function nounOf({ step }: Task): string {
  return step ? "step" : "component";
}
