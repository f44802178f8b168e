import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { SlackPayload } from '../../shared/alerts/channels/slack-payload.ts';

export type SlackAnswer = { status: number; body?: string; headers?: Record<string, string> } | 'hang up';

function isWithinLimits({ blocks }: SlackPayload): boolean {
  const fits = (block) => (block.type === 'header' ? block.text.text.length <= 150 : block.elements.length > 0);
  return blocks.length <= 50 && blocks.every(fits) && JSON.stringify(blocks).length <= 13_000;
}

/**
 * An incoming webhook on loopback. It gives the queued `answers` in turn, and after them accepts every post that is
 * within Slack's limits: of size, and if asked of one post a second.
 */
export async function startSlackServer({ isRateLimited = false } = {}) {
  const requests: { path?: string; payload: SlackPayload; status?: number; at: number }[] = [];
  const answers: SlackAnswer[] = [];

  function answerTo(payload: SlackPayload): SlackAnswer {
    if (!isWithinLimits(payload)) return { status: 400, body: 'invalid_blocks' };
    const isTooSoon = isRateLimited && requests.some(({ status, at }) => status === 200 && Date.now() - at < 1000);
    return isTooSoon ? { status: 429, headers: { 'retry-after': '30' } } : { status: 200, body: 'ok' };
  }

  const server = createServer(async (request, response) => {
    const payload = JSON.parse(await text(request));
    const answer = answers.shift() ?? answerTo(payload);
    requests.push({ path: request.url, payload, status: answer.status, at: Date.now() });
    if (answer === 'hang up') request.socket.destroy();
    else response.writeHead(answer.status, answer.headers).end(answer.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/services/T000/B000/secrettoken`,
    requests,
    answers,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
export type SlackServer = Awaited<ReturnType<typeof startSlackServer>>;

/** What a reader of the post sees, without its formatting. */
export function shownText({ blocks }: SlackPayload): string {
  return blocks
    .flatMap((block) =>
      block.type === 'header'
        ? block.text.text
        : block.elements.map(({ elements }) => elements.map((it) => it.text).join('')),
    )
    .join('\n');
}
