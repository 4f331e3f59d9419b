import { LogLevel, type Logger as SlackLogger, type WebClientOptions } from "@slack/web-api";
import type { Logger } from "pino";

const TIMEOUT_MS = 5000;

/** The SDK would otherwise wait for ever and retry for half an hour, which duplicates posts. */
export function clientOptions(env: NodeJS.ProcessEnv, log: Logger): WebClientOptions {
  return {
    ...(env.SLACK_API_URL && { slackApiUrl: env.SLACK_API_URL.replace(/\/?$/, "/") }),
    timeout: TIMEOUT_MS,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logger: sdkLogger(log),
  };
}

/** The SDK's lines can quote payloads, and each failure is reported where it is caught. So it is silent. */
export function sdkLogger(log: Logger): SlackLogger {
  const ignore = (): void => {};
  return {
    debug: ignore,
    info: ignore,
    error: ignore,
    warn(line: unknown) {
      // Nothing else would tell an operator that the signing secret is wrong.
      if (String(line).startsWith("Failed to parse and verify")) {
        log.warn("a request to /slack/events was refused: its signature is wrong or too old");
      }
    },
    setLevel: ignore,
    setName: ignore,
    getLevel: () => LogLevel.INFO,
  };
}
