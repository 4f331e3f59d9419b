import { existsSync } from "node:fs";
import { loadPolicy, PolicyError } from "../../policy/load.ts";
import type { Policy } from "../../policy/types.ts";
import { checkCards } from "./cards.ts";
import { checkChannels } from "./channels.ts";
import { checkEmbedded } from "./embedded.ts";
import { type Finding, type Findings, failure, note, ok, warning } from "./finding.ts";
import { checkPeople } from "./people.ts";
import { checkPostgres } from "./postgres.ts";
import { checkService } from "./service.ts";
import { checkSlackApp } from "./slack-app.ts";
import { checkVariables } from "./variables.ts";
import { WorkspaceView } from "./workspace.ts";

type Setup = { policyPath: string; dataDir: string; env: NodeJS.ProcessEnv };
type Placed = Finding & { area: string };

/** Every check that the earlier ones leave possible. None of them posts or stores anything. */
export async function* examine({ policyPath, dataDir, env }: Setup): AsyncGenerator<Placed> {
  const { policy, findings } = await readPolicy(policyPath);
  yield* under("Policy", findings);
  if (policy) yield* under("Policy", checkVariables(policy, env));

  const app = await checkSlackApp(env);
  yield* under("Slack app", app.findings);
  if (policy && app.botWorks) {
    const slack = new WorkspaceView(env, policy);
    yield* under("Channels", checkChannels(slack, policy));
    yield* under("People", checkPeople(slack, policy));
    yield* under("Cards", checkCards(slack, policy));
  } else {
    yield {
      area: "Slack app",
      ...note("Channels, people and cards need a working bot token and policy to check"),
    };
  }

  yield* under(
    "Database",
    env.DATABASE_URL ? checkPostgres(env.DATABASE_URL, env, policy) : checkEmbedded(dataDir, env),
  );
  yield* under("Service", checkService(env, policy));
}

async function* under(area: string, findings: Findings): AsyncGenerator<Placed> {
  for await (const finding of findings) yield { area, ...finding };
}

async function readPolicy(path: string): Promise<{ policy?: Policy; findings: Finding[] }> {
  if (!existsSync(path)) {
    const fix = "`countersign init` writes one, or name yours with --policy FILE.";
    return { findings: [failure(`There is no policy at ${path}`, fix)] };
  }
  const fix = "Correct that line. `countersign policy check` tries the file again.";
  try {
    const policy = await loadPolicy(path);
    const warnings = policy.warnings.map((text) => warning(text, fix));
    return { policy, findings: [ok(`${path} loads (${policy.hash})`), ...warnings] };
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    return { findings: error.message.split("\n").map((text) => failure(text, fix)) };
  }
}
