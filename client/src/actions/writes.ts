/** The actions that change a cluster. */
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import {
  type ActionReport,
  type Attempt,
  deleteApplicationRequest,
  operateWorkflowRequest,
  pauseOf,
  rollbackPlanRequest,
  rollBackRequest,
  type WorkflowAction,
} from "../../../server/src/protocol";
import { confirmWrite } from "../cluster/questions";
import type { Subject } from "../cluster/subject";
import { showInfo, showWarning } from "../notify";
import { outcomeOf, paramsOf } from "./requests";
import { SingleClicks } from "./single-clicks";

const verbs: Record<WorkflowAction, string> = {
  suspend: "Suspend",
  resume: "Resume",
  terminate: "Terminate",
  restart: "Restart",
};

export class Writes {
  private readonly clicks = new SingleClicks();

  constructor(
    private readonly client: LanguageClient,
    private readonly memory: vscode.Memento,
  ) {}

  /** Gives true if it was done. */
  operate(action: WorkflowAction, subject: Subject): Promise<boolean | undefined> {
    const step = action === "suspend" || action === "resume" ? subject.step?.name : undefined;
    const what = `The ${step === undefined ? "workflow" : `step ${step}`} of ${describe(subject)}`;
    const params = { ...paramsOf(subject), action, step, shown: pauseOf(subject.application) };
    return this.clicks.run(`${action} ${subject.application.uid}`, async () => {
      const isConfirmed =
        action === "terminate"
          ? this.confirm(subject, verbs[action], `Terminate the workflow of ${describe(subject)}`, [
              "Its unfinished steps fail. It cannot be resumed, only restarted from the first step.",
            ])
          : confirmWrite(subject.target, [what], verbs[action], this.memory);
      return (await isConfirmed) && report(this.client.sendRequest(operateWorkflowRequest, params));
    });
  }

  async rollBack(subject: Subject, revision: string): Promise<void> {
    const params = { ...paramsOf(subject), revision };
    const plan = await outcomeOf(
      "Comparing definitions",
      this.client.sendRequest(rollbackPlanRequest, params),
    );
    if (
      plan &&
      (await this.confirm(
        subject,
        "Roll Back",
        `Roll ${subject.application.name} back to ${revision}`,
        plan.effects,
      ))
    )
      await report(this.client.sendRequest(rollBackRequest, { ...params, digest: plan.digest }));
  }

  async delete(subject: Subject): Promise<void> {
    const effect =
      "KubeVela also deletes the resources that it made, on every cluster, unless a policy keeps them. This cannot be undone.";
    await this.clicks.run(`delete ${subject.application.uid}`, async () => {
      if (await this.confirm(subject, "Delete", `Delete ${describe(subject)}`, [effect]))
        await report(this.client.sendRequest(deleteApplicationRequest, paramsOf(subject)));
    });
  }

  /** Asks every time. It names the context and the server, so no other question is needed. */
  private async confirm(
    subject: Subject,
    verb: string,
    question: string,
    effects: string[],
  ): Promise<boolean> {
    const { target } = subject;
    const detail = [...effects, `The server is ${target.server}.`].join("\n\n");
    const title = `${question} in the context "${target.context}"?`;
    const answer = await vscode.window.showWarningMessage(title, { modal: true, detail }, verb);
    return answer === verb;
  }
}

function describe({ application }: Subject): string {
  return `the Application ${application.namespace}/${application.name}`;
}

async function report(request: Promise<Attempt<ActionReport>>): Promise<boolean> {
  const result = await outcomeOf("Writing to the cluster", request);
  if (result === undefined) return false;
  if (result.warnings.length === 0) showInfo(result.message);
  else showWarning([result.message, ...result.warnings].join(" "));
  return true;
}
