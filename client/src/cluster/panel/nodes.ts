/** The nodes of the Application panel, and what each one stands for. */
import type {
  ApplicationSummary,
  ComponentSummary,
  Graph,
  GraphEdge,
  GraphNode,
  Health,
  ResourceSummary,
  StepSummary,
} from "../../../../server/src/protocol";
import type { StepNode } from "../../webview/application-page";
import type { Part } from "../abilities";
import { uniqueIds } from "../ids";
import { byGravity, looks } from "../looks";
import * as words from "../wording";
import { type Account, join, oneLine } from "../wording";

/** More would bury the graph, and slow its layout. */
const podLimit = 8;

export class Nodes {
  readonly meanings = new Map<string, { account: Account; part?: Part }>();
  readonly steps: StepNode[];
  readonly graphs: Graph[];
  private readonly idFor = uniqueIds();
  private nodes: GraphNode[] = [];
  private edges: GraphEdge[] = [];

  constructor(private readonly application: ApplicationSummary) {
    this.steps = application.steps.map((step) => this.step(step));
    this.addCurrent();
    const current = this.finish({ title: "Components" });
    const old = application.oldRevisions.map(({ revision, resources }) => {
      const { title, lines } = words.oldRevisionAccount(revision);
      for (const resource of resources) this.addResource(resource, { application });
      return this.finish({ title, detail: lines.join(" ") });
    });
    this.graphs = [current, ...old].filter(({ nodes }) => nodes.length > 0);
  }

  private step(step: StepSummary): StepNode {
    const meaning = { account: words.stepAccount(step), part: { application: this.application, step } };
    const detail = [words.phaseOf(step), step.message];
    return {
      ...this.node(`step ${step.name}`, step.name, step.health, detail, meaning),
      subSteps: step.subSteps.map((each) => this.step(each)),
    };
  }

  private addCurrent(): void {
    const { application } = this;
    for (const { place, components } of words.byPlace(application)) {
      const name = words.placeName(place ?? {});
      const group =
        place &&
        this.add(
          this.node(`place ${name}`, name, place.health, [place.health], {
            account: words.placeAccount(place),
          }),
        );
      for (const component of components) this.addComponent(component, group);
    }
    for (const resource of application.resources) this.addResource(resource, { application });
  }

  private addComponent(component: ComponentSummary, group: string | undefined): void {
    const { name, type, health, message, traits, resources } = component;
    const part = { application: this.application, component };
    const { title, lines } = words.componentAccount(component);
    const account = {
      title,
      lines: [...lines, ...traits.map((trait) => words.textOf(words.traitAccount(trait)))],
    };
    const away = words.foreignNamespace(component, this.application);
    const detail = [
      join(" · ", type, away, health),
      message,
      ...traits.map((trait) => `${looks[trait.health].mark} ${join(": ", trait.type, trait.message)}`),
    ];
    const key = `component ${name} ${words.placeName(component)} ${away}`;
    const id = this.add(this.node(key, name, health, detail, { account, part }), group);
    for (const resource of resources) this.addResource(resource, part, group, id);
  }

  private addResource(resource: ResourceSummary, owner: Part, group?: string, from?: string): void {
    const { cluster, kind, namespace, name, health, message, trait, children } = resource;
    const part = { ...owner, resource };
    const isElsewhere = cluster !== (owner.resource?.cluster ?? owner.component?.cluster ?? "local");
    const detail = [join(" · ", kind, isElsewhere && `on ${cluster}`, health), message];
    const meaning = { account: words.resourceAccount(resource), part };
    const id = this.add(
      this.node(`${kind} ${cluster} ${namespace} ${name}`, name, health, detail, meaning),
      group,
    );
    if (from) this.edges.push({ from, to: id, line: trait ? "dashed" : "solid" });

    const rest = children.length > podLimit ? byGravity(children).slice(podLimit - 1) : [];
    for (const child of children) if (!rest.includes(child)) this.addResource(child, part, group, id);
    if (rest[0] === undefined) return;
    const title = `${rest.length} more pods`;
    const account = { title, lines: rest.map((pod) => join(" · ", pod.name, pod.health, pod.message)) };
    const healths = [...new Set(rest.map((pod) => pod.health))].join(", ");
    const to = this.add(this.node(`rest ${id}`, title, rest[0].health, [healths], { account, part }), group);
    this.edges.push({ from: id, to, line: "solid" });
  }

  private node(
    key: string,
    title: string,
    health: Health,
    detail: readonly (string | undefined)[],
    meaning: { account: Account; part?: Part },
  ): GraphNode {
    const id = this.idFor(key);
    const { state, mark } = looks[health];
    this.meanings.set(id, meaning);
    return { id, title, state, mark, detail: detail.flatMap((line) => (line ? oneLine(line) : [])) };
  }

  private add(node: GraphNode, group?: string): string {
    this.nodes.push({ ...node, group });
    return node.id;
  }

  private finish(heading: Pick<Graph, "title" | "detail">): Graph {
    const { nodes, edges } = this;
    [this.nodes, this.edges] = [[], []];
    return { ...heading, direction: "right", nodes, edges };
  }
}
