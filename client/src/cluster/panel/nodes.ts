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
import { byGravity, looks, signOf } from "../looks";
import * as words from "../wording";
import { type Account, join, oneLine } from "../wording";

/** More would bury the graph, and slow its layout. */
const podLimit = 8;

export class Nodes {
  readonly meanings = new Map<string, { account: Account; part: Part }>();
  readonly steps: StepNode[];
  readonly graphs: Graph[];
  private readonly idFor = uniqueIds();
  private nodes: GraphNode[] = [];
  private edges: GraphEdge[] = [];

  constructor(private readonly application: ApplicationSummary) {
    this.steps = application.steps.map((step) => this.step(step));
    const current = words.byPlace(application).map(({ place, components }) => {
      for (const component of components) this.addComponent(component);
      if (place === undefined)
        return this.finish({ title: application.places.length > 0 ? "Not placed yet" : "Components" });
      const { state, mark } = looks[place.health];
      return this.finish({
        title: `${mark} ${words.placeAccount(place).title}`,
        detail: place.message,
        state,
      });
    });
    for (const resource of application.resources) this.addResource(resource, { application });
    const others = this.finish({ title: "Other resources" });
    const old = application.oldRevisions.map(({ revision, resources }) => {
      const { title, lines } = words.oldRevisionAccount(revision);
      for (const resource of resources) this.addResource(resource, { application });
      return this.finish({ title, detail: lines.join(" ") });
    });
    this.graphs = [...current, others, ...old].filter(({ nodes }) => nodes.length > 0);
  }

  private step(step: StepSummary): StepNode {
    const meaning = { account: words.stepAccount(step), part: { application: this.application, step } };
    const detail = [words.phaseOf(step), step.message];
    return {
      ...this.node(`step ${step.name}`, step.name, step.health, detail, meaning),
      subSteps: step.subSteps.map((each) => this.step(each)),
    };
  }

  private addComponent(component: ComponentSummary): void {
    const { name, type, health, message, warning, traits, resources } = component;
    const part = { application: this.application, component };
    const { title, lines } = words.componentAccount(component);
    const account = {
      title,
      lines: [...lines, ...traits.map((trait) => words.textOf(words.traitAccount(trait)))],
    };
    const away = words.foreignNamespace(component, this.application);
    const detail = [
      join(" · ", type, away, health, warning && "not checked"),
      message,
      ...traits.map((trait) => `${looks[trait.health].mark} ${join(": ", trait.type, trait.message)}`),
    ];
    const key = `component ${name} ${words.placeName(component)} ${away}`;
    const id = this.add(this.node(key, name, signOf(component), detail, { account, part }));
    for (const resource of resources) this.addResource(resource, part, id);
  }

  private addResource(resource: ResourceSummary, owner: Part, from?: string): void {
    const { cluster, kind, namespace, name, health, message, trait, children } = resource;
    const part = { ...owner, resource };
    const isElsewhere = cluster !== (owner.resource?.cluster ?? owner.component?.cluster ?? "local");
    const detail = [join(" · ", kind, isElsewhere && `on ${cluster}`, health), message];
    const meaning = { account: words.resourceAccount(resource), part };
    const id = this.add(this.node(`${kind} ${cluster} ${namespace} ${name}`, name, health, detail, meaning));
    if (from) this.edges.push({ from, to: id, line: trait ? "dashed" : "solid" });

    const rest = children.length > podLimit ? byGravity(children).slice(podLimit - 1) : [];
    for (const child of children) if (!rest.includes(child)) this.addResource(child, part, id);
    if (rest[0] === undefined) return;
    const title = `${rest.length} more pods`;
    const account = { title, lines: rest.map((pod) => join(" · ", pod.name, pod.health, pod.message)) };
    const healths = [...new Set(rest.map((pod) => pod.health))].join(", ");
    const to = this.add(this.node(`rest ${id}`, title, rest[0].health, [healths], { account, part }));
    this.edges.push({ from: id, to, line: "solid" });
  }

  private node(
    key: string,
    title: string,
    health: Health,
    detail: readonly (string | undefined)[],
    meaning: { account: Account; part: Part },
  ): GraphNode {
    const id = this.idFor(key);
    const { state, mark } = looks[health];
    this.meanings.set(id, meaning);
    return { id, title, state, mark, detail: detail.flatMap((line) => (line ? oneLine(line) : [])) };
  }

  private add(node: GraphNode): string {
    this.nodes.push(node);
    return node.id;
  }

  private finish(heading: Pick<Graph, "title" | "detail" | "state">): Graph {
    const { nodes, edges } = this;
    [this.nodes, this.edges] = [[], []];
    return { ...heading, direction: "right", keepsOrder: true, nodes, edges };
  }
}
