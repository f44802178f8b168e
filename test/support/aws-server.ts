import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';

export interface Asked {
  /** For EKS and Lambda, the path. */
  operation: string;
  region: string;
  accessKey: string;
  body: string;
}

/** Points the real SDK at a server on loopback until the test ends. It sends none of AWS's headers by itself. */
export async function startAwsServer(answer: (asked: Asked, response: ServerResponse) => unknown) {
  const asked: Asked[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const { authorization = '', 'x-amz-target': target } = request.headers;
    const operation = new URLSearchParams(body).get('Action') ?? String(target ?? request.url).replace(/.*\./, '');
    const [accessKey = '', , region = ''] = authorization.replace(/.*Credential=/, '').split('/');
    const call = { operation, region, accessKey, body };
    asked.push(call);
    answer(call, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('AWS_ENDPOINT_URL', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return asked;
}

/** A reply of Auto Scaling, SNS or CloudFormation. */
export function queryReply(operation: string, result = ''): string {
  const metadata = '<ResponseMetadata><RequestId>1</RequestId></ResponseMetadata>';
  const content = result && `<${operation}Result>${result}</${operation}Result>`;
  return `<${operation}Response xmlns="http://amazonaws.com/doc/">\n  ${content}${metadata}\n</${operation}Response>\n`;
}
