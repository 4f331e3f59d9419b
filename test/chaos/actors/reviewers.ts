// Reviewers answer at once and over each other. Each answer is written down with the amount that it agrees to.
import { setTimeout as sleep } from "node:timers/promises";
import { DENY_ABOVE, PEOPLE } from "../policy.ts";
import { randomOf } from "../random.ts";
import { remark } from "./workload.ts";

const ACTIONS = { approve: 6, edit: 3, reject: 1 };
const CARD_PATIENCE_MS = 3000;
const LOOK_EVERY_MS = 100;

/** The call and the amount that a card or a form shows. */
export function readHeadline(text) {
  const [, amount, ref] = /Pay ₹(\d+) ref (call-\d+-\d+)/.exec(text) ?? [];
  return { ref, amount: Number(amount) };
}

/** Now and then more than the policy lets through. */
const newAmount = (random) => random.between(100, DENY_ABOVE + 99);

async function throughApi({ client, history }, random, name, { call, id }) {
  const record = await client.send(random, { as: name, method: "GET", path: `/v1/decisions/${id}` });
  if (!record) return;
  await sleep(random.between(0, 200));
  const action = random.weighted(ACTIONS);
  const amount = action === "edit" ? newAmount(random) : record.args.amount_inr;
  const details = { edit: { args: { amount_inr: amount } }, reject: { reason: remark(random) } };
  await client.send(random, {
    as: name,
    path: `/v1/decisions/${id}/review`,
    body: { action, revision: record.revision, ...details[action] },
    aside: true,
    log: history.reviews,
    about: { call, person: PEOPLE[name], action, amount },
  });
}

async function inSlack(stage, cardOf, random, name, { call }, atForm) {
  const { slack, history } = stage;
  const person = PEOPLE[name];
  const shows = (view) => readHeadline(slack.textOf(view)).ref === call.ref;
  const card = await cardOf(call.ref);
  if (!card || !slack.buttonsOf(card).includes("Approve")) return;
  // Long enough for the card in hand to go stale.
  await sleep(random.between(0, 300));
  const action = atForm.has(person) ? "approve" : random.weighted(ACTIONS);
  const delivery = { twice: stage.deliverTwice };
  const note = (amount) => history.reviews.push({ call, person, action, amount, inSlack: true });
  if (action === "approve") {
    note(readHeadline(slack.textOf(card)).amount);
    await slack.click(person, card, "Approve", delivery);
    return;
  }
  atForm.add(person);
  await slack.click(person, card, action === "edit" ? "Edit" : "Reject");
  const isForm = (view) => view?.submit && view.callback_id.includes(action) && shows(view);
  await slack.waitFor(() => isForm(slack.modal(person)), 1000).catch(() => {});
  if (isForm(slack.modal(person))) {
    const amount = newAmount(random);
    note(amount);
    await slack.submit(
      person,
      action === "edit" ? { amount_inr: amount } : { Reason: remark(random) },
      delivery,
    );
  }
  if (slack.modal(person)) await slack.closeModal(person);
  atForm.delete(person);
}

/** Finds a call's card, reading each message once. */
function cardFinder(slack) {
  const byRef = new Map();
  let read = 0;
  return async (ref) => {
    for (let waited = 0; !byRef.has(ref) && waited < CARD_PATIENCE_MS; waited += LOOK_EVERY_MS) {
      await sleep(LOOK_EVERY_MS);
      const cards = slack.messages("#approvals");
      for (const card of cards.slice(read)) byRef.set(readHeadline(slack.textOf(card)).ref, card);
      read = cards.length;
    }
    return byRef.has(ref) ? slack.latest(byRef.get(ref)) : undefined;
  };
}

/** Gives each request on the noticeboard to a few people, or to nobody, until `stage.over`. */
export async function review(stage) {
  const cardOf = cardFinder(stage.slack);
  const atForm = new Set();
  const answers = [];
  while (!stage.over) {
    for (const request of stage.noticeboard.asked.splice(0)) {
      const chooser = randomOf(stage.seed, "reviewers", request.call.ref);
      for (const name of Object.keys(PEOPLE).filter(() => chooser.chance(0.55))) {
        const random = randomOf(stage.seed, name, request.call.ref);
        // Some answers come at about the deadline.
        const pause = random.chance(0.15) ? random.between(4000, 5500) : random.between(0, 500);
        const answer = random.chance(0.6)
          ? () => inSlack(stage, cardOf, random, name, request, atForm)
          : () => throughApi(stage, random, name, request);
        answers.push(sleep(pause).then(answer).catch(stage.fail));
      }
    }
    await sleep(20);
  }
  await Promise.all(answers);
}
