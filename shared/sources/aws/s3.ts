import { S3Client } from '@aws-sdk/client-s3';
import { SECOND } from '../../basics/time.ts';
import type { AwsClients } from './clients.ts';

/** Apart from the other clients, whose handler and reply check take every body for XML or JSON. */
export function s3Client({ homeRegion, identity }: AwsClients): S3Client {
  const requestHandler = { connectionTimeout: 3 * SECOND, socketTimeout: 15 * SECOND };
  return new S3Client({ ...identity, region: homeRegion, maxAttempts: 6, requestHandler });
}
