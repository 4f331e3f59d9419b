import { manifest } from "../slack-app.ts";
import { APP_TOKEN_FIX, BOT_TOKEN_FIX, tokenProblems } from "../tokens.ts";
import { type Finding, failure, note, ok, warning } from "./finding.ts";
import { clientFor, REINSTALL, slackFailure } from "./workspace.ts";

/** Without another scope something is lost, or a later check fails where the policy needs it. */
const ESSENTIAL_SCOPES = ["chat:write", "commands", "users:read"];
const OVER_HTTP = note("Clicks arrive over HTTP. Only a click can test SLACK_SIGNING_SECRET and the address");

/** `botWorks` says whether the workspace can be looked at. */
export async function checkSlackApp(
  env: NodeJS.ProcessEnv,
): Promise<{ findings: Finding[]; botWorks: boolean }> {
  const problems = tokenProblems(env);
  const isUsable = (name: string): boolean => !problems.some(({ variable }) => variable === name);
  const findings = problems.map(({ text, fix }) => failure(text, fix));
  if (env.SLACK_API_URL)
    findings.unshift(note("SLACK_API_URL is set, so these checks go there and not to Slack"));

  const bot = isUsable("SLACK_BOT_TOKEN") ? await checkBot(env) : [];
  findings.push(...bot);
  if (isUsable("SLACK_APP_TOKEN")) findings.push(env.SLACK_APP_TOKEN ? await checkAppToken(env) : OVER_HTTP);
  return { findings, botWorks: bot[0]?.level === "ok" };
}

async function checkBot(env: NodeJS.ProcessEnv): Promise<Finding[]> {
  try {
    const { team, user, response_metadata } = await clientFor(env, env.SLACK_BOT_TOKEN).auth.test();
    return [ok(`SLACK_BOT_TOKEN works: @${user} in ${team}`), ...checkScopes(response_metadata?.scopes)];
  } catch (error) {
    return [slackFailure("SLACK_BOT_TOKEN does not work", error, BOT_TOKEN_FIX)];
  }
}

function checkScopes(granted: string[] | undefined): Finding[] {
  if (!granted) return [note("Slack did not say which scopes the app has")];
  const missing = manifest().oauth_config.scopes.bot.filter((scope) => !granted.includes(scope));
  if (missing.length === 0) return [ok("The app has every scope in the manifest")];
  return missing.map((scope) =>
    (ESSENTIAL_SCOPES.includes(scope) ? failure : warning)(`The app lacks the scope ${scope}`, REINSTALL),
  );
}

/** Asks for a socket's address and does not connect, so it takes no clicks from a running service. */
async function checkAppToken(env: NodeJS.ProcessEnv): Promise<Finding> {
  try {
    await clientFor(env, env.SLACK_APP_TOKEN).apps.connections.open();
    return ok("SLACK_APP_TOKEN works, for Socket Mode");
  } catch (error) {
    const found = slackFailure("SLACK_APP_TOKEN does not work", error, APP_TOKEN_FIX);
    return found.fix === REINSTALL ? { ...found, fix: APP_TOKEN_FIX } : found;
  }
}
