export const BOT_TOKEN_FIX =
  'Copy the "Bot User OAuth Token" (xoxb-) from the Slack app\'s Install App page into SLACK_BOT_TOKEN, in .env.';
export const APP_TOKEN_FIX =
  "Under Basic Information, App-Level Tokens, generate one with the scope connections:write, and copy it (xapp-) into SLACK_APP_TOKEN, in .env.";

type Problem = { variable: string; text: string; fix: string };

/** What is wrong with Slack's variables, as far as can be told without asking Slack. */
export function tokenProblems(env: NodeJS.ProcessEnv): Problem[] {
  const { SLACK_BOT_TOKEN: bot, SLACK_APP_TOKEN: app, SLACK_SIGNING_SECRET: secret } = env;
  const problems: Problem[] = [];
  const add = (variable: string, fault: string, fix: string): void => {
    problems.push({ variable, text: `${variable} ${fault}`, fix });
  };
  if (!bot) add("SLACK_BOT_TOKEN", "is not set", BOT_TOKEN_FIX);
  else if (/^(xapp|xoxp)-/.test(bot))
    add("SLACK_BOT_TOKEN", `holds an ${bot.slice(0, 5)} token`, BOT_TOKEN_FIX);

  if (!app && !secret) {
    const overHttp = "For an HTTP app, set SLACK_SIGNING_SECRET from the same page instead.";
    add("SLACK_APP_TOKEN", "is not set, so no click can arrive", `${APP_TOKEN_FIX} ${overHttp}`);
  } else if (app && /^xox.-/.test(app)) {
    add("SLACK_APP_TOKEN", `holds an ${app.slice(0, 5)} token`, APP_TOKEN_FIX);
  }
  return problems;
}
