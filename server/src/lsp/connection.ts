import {
  AbstractMessageWriter,
  createConnection,
  type Message,
  type MessageWriter,
  StreamMessageReader,
} from "vscode-languageserver/node";
import type { Shell } from "./shell";

/** Over standard input and output. The process ends with its input. */
export function connect(): Pick<Shell, "connection" | "onShutdown"> {
  const connection = createConnection(
    new StreamMessageReader(process.stdin),
    new PromptWriter(process.stdout),
  );
  let exitCode = 1;
  const listeners: (() => void)[] = [];
  connection.onShutdown(() => {
    exitCode = 0;
    for (const listener of listeners) listener();
  });
  for (const event of ["end", "close"]) process.stdin.on(event, () => process.exit(exitCode));
  return { connection, onShutdown: (listener) => listeners.push(listener) };
}

/** The library's writer waits a turn of the event loop, and then wakes the editor twice: for header and body. */
class PromptWriter extends AbstractMessageWriter implements MessageWriter {
  constructor(private readonly stream: NodeJS.WritableStream) {
    super();
  }

  write(message: Message): Promise<void> {
    const body = JSON.stringify(message);
    return new Promise((resolve, reject) =>
      this.stream.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`, (error) =>
        error ? reject(error) : resolve(),
      ),
    );
  }

  end(): void {
    this.stream.end();
  }
}
