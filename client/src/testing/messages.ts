import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { TestResult } from "../../../server/src/protocol";

/** The manifest shows "Accept Result" on such a message. A command gets only a copy, so the stamp travels here. */
const acceptable = "kubevela.acceptable:";

export function messagesOf(client: LanguageClient, { messages, stamp }: TestResult): vscode.TestMessage[] {
  return messages.map(({ text, location, diff }) => {
    const message = diff
      ? vscode.TestMessage.diff(text, diff.expected, diff.actual)
      : new vscode.TestMessage(text);
    message.location = client.protocol2CodeConverter.asLocation(location);
    if (diff) message.contextValue = `${acceptable}${stamp}`;
    return message;
  });
}

/** The stamp of the result that a message belongs to. */
export function stampIn({ contextValue }: vscode.TestMessage): string | undefined {
  return contextValue?.slice(acceptable.length);
}
