import { type Connection, MessageType, ShowMessageNotification } from "vscode-languageserver";

export function showWarning(connection: Connection, text: string): void {
  // A notification would turn `[text](link)` into a link.
  const message = text.replaceAll("](", "] (");
  void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
}
