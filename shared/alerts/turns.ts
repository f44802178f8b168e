import { randomUUID } from 'node:crypto';
import { DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { call } from '../sources/aws/call.ts';
import type { AwsClients } from '../sources/aws/clients.ts';
import { CallFailure } from '../sources/failure.ts';
import type { Destination } from './routing.ts';

/** False while an earlier turn lasts. Of several callers at once, only one gets it. */
export type TakeTurn = (to: Destination, now: number, endsAt: number) => Promise<boolean>;

export function sdkTurns(aws: AwsClients, TableName: string): TakeTurn {
  return async (to, now, endsAt) => {
    const holder = { S: randomUUID() };
    const command = new PutItemCommand({
      TableName,
      Item: { pk: { S: 'alerts#turn' }, sk: { S: to }, endsAt: { N: String(endsAt) }, holder },
      // The holder lets the SDK repeat a write whose reply was lost.
      ConditionExpression: 'attribute_not_exists(pk) OR endsAt <= :now OR holder = :holder',
      ExpressionAttributeValues: { ':now': { N: String(now) }, ':holder': holder },
    });
    try {
      await call('dynamodb:PutItem', () => aws.get(DynamoDBClient).send(command));
      return true;
    } catch (error) {
      if (error instanceof CallFailure && error.code === 'ConditionalCheckFailedException') return false;
      throw error;
    }
  };
}
