import { type Alert, inOrder } from '../alert.ts';
import { compose } from '../compose.ts';
import { type Message, plainText } from '../message.ts';

/** SNS takes 256 KiB, but some mail programs fold a message away from about 100 KB. */
const MOST_EMAIL_BYTES = 90_000;

/** The alerts that did not arrive, each with the reason. */
export type Refusals = Map<Alert, string>;

/** The way to one destination. */
export interface Channel {
  /** People read it, so it gets few messages. */
  isPaced: boolean;
  /** Throws if none arrived. */
  send(alerts: readonly Alert[]): Promise<Refusals>;
}

/** Tells of all the alerts in one message. */
export function digestChannel(
  homeRegion: string,
  fits: (message: Message) => boolean,
  post: (message: Message) => Promise<void>,
): Channel {
  return {
    isPaced: true,
    async send(alerts) {
      await post(compose(inOrder(alerts), homeRegion, fits));
      return new Map();
    },
  };
}

export function fitsEmail({ parts }: Message): boolean {
  return Buffer.byteLength(plainText(parts)) <= MOST_EMAIL_BYTES;
}
