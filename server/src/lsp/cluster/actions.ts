import { isDeepStrictEqual } from "node:util";
import { deleteApplication } from "../../cluster/actions/application";
import { DocumentReader, watchDocument } from "../../cluster/actions/documents";
import { Follower } from "../../cluster/actions/follower";
import { revisionHistory } from "../../cluster/actions/history";
import { findUses, pendingInput, readInput, readInputOnce } from "../../cluster/actions/live-input";
import { LogStream } from "../../cluster/actions/logs";
import { planRollback, rollBack } from "../../cluster/actions/rollback";
import { operateWorkflow } from "../../cluster/actions/workflow";
import { ClusterError } from "../../cluster/failure";
import type { Look } from "../../cluster/live/store";
import { liveSource } from "../../features/cases/live-source";
import { proposeCase } from "../../features/cases/propose";
import type { LiveInput } from "../../features/live-status";
import {
  deleteApplicationRequest,
  documentChangedNotification,
  followDocumentRequest,
  followLiveStatusRequest,
  followLogsRequest,
  type LiveUse,
  liveUsesRequest,
  operateWorkflowRequest,
  previewsChangedNotification,
  proposeLiveCaseRequest,
  readDocumentRequest,
  readLogsRequest,
  revisionHistoryRequest,
  rollbackPlanRequest,
  rollBackRequest,
  unfollowRequest,
} from "../../protocol";
import type { ClusterShell } from ".";
import { attempt } from "./attempt";

interface Stream {
  dispose(): void;
}

/** By the client's id. */
class Streams extends Map<number, Stream> {
  begin(id: number, start: () => Stream): void {
    this.end(id);
    this.set(id, start());
  }

  end(id: number): void {
    this.get(id)?.dispose();
    this.delete(id);
  }
}

export function registerActions(shell: ClusterShell): void {
  const streams = new Streams();
  registerWrites(shell);
  registerReads(shell, streams);
  registerLiveStatus(shell, streams);
  shell.connection.onRequest(unfollowRequest, ({ id }) => streams.end(id));
  shell.onShutdown(() => streams.forEach((_, id) => streams.end(id)));
}

function registerWrites(shell: ClusterShell): void {
  const { connection } = shell;
  connection.onRequest(operateWorkflowRequest, ({ target, application, action, step, shown }) =>
    attempt(() =>
      operateWorkflow(shell.connect(target), application, action, step ?? undefined, shown ?? undefined),
    ),
  );
  connection.onRequest(deleteApplicationRequest, ({ target, application }) =>
    attempt(() => deleteApplication(shell.connect(target), application)),
  );
  connection.onRequest(rollbackPlanRequest, ({ target, application, revision }) =>
    attempt(() => planRollback(shell.connect(target), application, revision)),
  );
  connection.onRequest(rollBackRequest, ({ target, application, revision, digest }) =>
    attempt(() => rollBack(shell.connect(target), application, revision, digest)),
  );
}

function registerReads(shell: ClusterShell, streams: Streams): void {
  const { connection, revisions } = shell;
  connection.onRequest(revisionHistoryRequest, ({ target, application }) =>
    attempt(() => revisionHistory(shell.connect(target), application)),
  );
  connection.onRequest(readDocumentRequest, ({ target, document, reveal }) => {
    // Its cache, which may come to hold a Secret, ends with the request.
    const evaluator = revisions.core.evaluator.apart();
    return attempt(() =>
      new DocumentReader(shell.connect(target), evaluator, reveal === true).read(document),
    );
  });
  connection.onRequest(followDocumentRequest, ({ id, target, document }) => {
    const owner = document.type === "object" ? document.object : document.application;
    const notify = (): void => void connection.sendNotification(documentChangedNotification, { id });
    const look = (reader: Look): void => {
      watchDocument(document, reader);
      if (!reader.isLoading) notify();
    };
    streams.begin(id, () => new Follower(shell.connect(target), owner, look, notify));
  });
  connection.onRequest(followLogsRequest, ({ id, target, ...scope }) =>
    streams.begin(id, () => new LogStream(shell.connect(target), scope)),
  );
  connection.onRequest(readLogsRequest, ({ id }) => {
    const stream = streams.get(id);
    return stream instanceof LogStream ? stream.read() : [];
  });
}

function registerLiveStatus(shell: ClusterShell, streams: Streams): void {
  const { connection, workspace, revisions } = shell;
  const inputs = shell.liveInputs;
  /** The stream that feeds each document's preview. */
  const feeding = new Map<string, number>();

  function show(uri: string, input: LiveInput | undefined): void {
    if (isDeepStrictEqual(input, inputs.get(uri))) return;
    if (input) inputs.set(uri, input);
    else inputs.delete(uri);
    void connection.sendNotification(previewsChangedNotification, undefined);
  }

  /** The one that an Application in the workspace would get. */
  async function definingFile({ kind, type }: LiveUse): Promise<string> {
    await workspace.ready;
    const from = shell.documents.keys().at(-1) ?? "";
    const uri = revisions.core.environment.find(kind, type, from)?.location.uri;
    if (uri === undefined) throw new ClusterError("notFound", notAtHand(type));
    return uri;
  }

  connection.onRequest(liveUsesRequest, ({ target, textDocument }) =>
    attempt(() => findUses(shell.connect(target), workspace.file(textDocument.uri)?.definitions ?? [])),
  );
  connection.onRequest(proposeLiveCaseRequest, async ({ target, use }) => {
    const { value: input, failure } = await attempt(() =>
      readInputOnce(shell.connect(target), use, target.context),
    );
    if (input === undefined) return { refusal: failure.message };
    const near = shell.documents.keys().at(-1) ?? "";
    return revisions.onNewest(async (core) => {
      const definition = core.environment.find(use.kind, input.name, near);
      if (definition === undefined) return { refusal: notAtHand(use.type) };
      return proposeCase(core, await liveSource(core, definition, input), workspace.roots.folders, near);
    });
  });
  connection.onRequest(followLiveStatusRequest, ({ id, target, use, textDocument }) =>
    attempt(async () => {
      const uri = textDocument?.uri ?? (await definingFile(use));
      const earlier = feeding.get(uri);
      if (earlier !== undefined) streams.end(earlier);
      streams.begin(id, () => {
        const pending = pendingInput(use, target.context);
        const look = (reader: Look): void => {
          const input = readInput(use, reader);
          // One cluster that is slow to answer must not hold back what is known.
          if (!reader.isLoading || input.context?.output)
            show(uri, { ...pending, trouble: undefined, ...input });
        };
        const follower = new Follower(shell.connect(target), use.application, look, (trouble) =>
          show(uri, { ...pending, trouble }),
        );
        feeding.set(uri, id);
        show(uri, pending);
        return {
          dispose() {
            follower.dispose();
            feeding.delete(uri);
            show(uri, undefined);
          },
        };
      });
      return { uri };
    }),
  );
}

function notAtHand(type: string): string {
  return `No definition of ${type} is at hand. Open its file, and try again.`;
}
