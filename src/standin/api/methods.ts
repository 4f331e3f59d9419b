import { parseBlocks, parseView } from "../blocks/validate.ts";
import type { Sockets } from "../delivery/sockets.ts";
import { isFields } from "../json.ts";
import { APP, TEAM } from "../workspace/defaults.ts";
import { type Method, TIER_3 } from "./arguments.ts";
import { chatMethods } from "./chat.ts";
import { conversationMethods } from "./conversations.ts";
import { SlackError } from "./slack-error.ts";
import { userMethods } from "./users.ts";
import { viewMethods } from "./views.ts";

const authTest: Method = {
  run: ({ url, settings }) => ({
    url: `${url}/`,
    team: TEAM.name,
    team_id: TEAM.id,
    user: APP.name.toLowerCase(),
    user_id: APP.userId,
    bot_id: APP.botId,
    enterprise_id: settings.enterpriseId,
    is_enterprise_install: false,
  }),
};

const blocksValidate: Method = {
  token: "none",
  run(_workspace, args) {
    const subject = ["view", "message"].find((field) => field in args) ?? "blocks";
    try {
      if (subject === "view") parseView(args.view);
      else parseBlocks(isFields(args.message) ? args.message.blocks : args.blocks);
      return {};
    } catch (error) {
      if (!(error instanceof SlackError)) throw error;
      const problems = error.problems.length > 0 ? error.problems : [{ message: error.code, pointer: "" }];
      const errors = problems.map((problem) => ({ code: "failed_constraint", ...problem }));
      throw new SlackError(`invalid_${subject}`, [], { errors });
    }
  },
};

export function createMethods(sockets: Sockets): Map<string, Method> {
  const methods: Record<string, Method> = {
    "auth.test": authTest,
    "blocks.validate": blocksValidate,
    "apps.connections.open": { token: "app", perMinute: TIER_3, run: () => ({ url: sockets.issueUrl() }) },
    ...chatMethods,
    ...conversationMethods,
    ...userMethods,
    ...viewMethods,
  };
  return new Map(Object.entries(methods));
}
