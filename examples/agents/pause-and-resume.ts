// An agent that exits while a person thinks, and goes on in another process.
//
//   pause-and-resume.ts start DIRECTORY          proposes a refund, saves its state there and exits
//   pause-and-resume.ts listen DIRECTORY PORT    resumes saved runs as their webhooks arrive
//
// `listen` needs WEBHOOK_SECRET, and the policy needs:
//
//   webhooks:
//     resume: { url: "http://127.0.0.1:PORT/", secret_env: WEBHOOK_SECRET, events: [review, expiry] }
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { Countersign } from "countersign";
import { Webhook, WebhookVerificationError } from "standardwebhooks";
import { fullRefund, orderFacts, type Refund, refundOrder } from "./shop.ts";

interface Saved {
  runId: string;
  user: string;
  callId: string;
  args: Refund;
}

const [command, directory, port] = process.argv.slice(2);
const countersign = new Countersign();

/** The same code starts a run and resumes it: asking again joins the same request. */
async function advance(file: string): Promise<void> {
  const { runId, user, callId, args } = JSON.parse(readFileSync(file, "utf8")) as Saved;
  const refund = countersign
    .run({ id: runId, user })
    .tool("refund_order", refundOrder, { facts: orderFacts });
  const outcome = await refund.try(args, { callId, metadata: { saved: basename(file) } });
  if (outcome.status !== "pending") rmSync(file, { force: true });
  console.log(`${outcome.status}: ${outcome.reason}`);
}

async function start(directory: string): Promise<void> {
  const saved: Saved = { runId: randomUUID(), user: "asha", callId: "call_1", args: fullRefund };
  const file = join(directory, `${saved.runId}.json`);
  // Saved before asking, because the webhook can arrive before the answer does.
  mkdirSync(directory, { recursive: true });
  writeFileSync(file, JSON.stringify(saved));
  await advance(file);
}

function listen(directory: string, port: number): void {
  const webhook = new Webhook(process.env.WEBHOOK_SECRET ?? "");

  // A webhook only wakes the agent. One that is delivered twice cannot pay twice: the claim is given once.
  async function receive(request: IncomingMessage): Promise<void> {
    const event = webhook.verify(await text(request), request.headers as Record<string, string>);
    const saved = (event as { data: { metadata?: { saved?: string } } }).data.metadata?.saved;
    const file = saved && join(directory, basename(saved));
    if (file && existsSync(file)) await advance(file);
  }

  createServer((request, response) => {
    receive(request).then(
      () => response.writeHead(204).end(),
      (error: unknown) => {
        console.error(String(error));
        response.writeHead(error instanceof WebhookVerificationError ? 401 : 500).end();
      },
    );
  }).listen(port, "127.0.0.1", () => console.log(`Listening on port ${port}`));
}

if (command === "start" && directory) await start(directory);
else if (command === "listen" && directory && port) listen(directory, Number(port));
else {
  console.error("Usage: pause-and-resume.ts start DIRECTORY | listen DIRECTORY PORT");
  process.exitCode = 2;
}
