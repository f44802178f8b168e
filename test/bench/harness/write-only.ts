// The peer of `fix`. It is handed each group's writes, and makes them in order, four groups at a time as `fix` does.
import { readFileSync } from 'node:fs';
import { AutoScalingClient, CreateOrUpdateTagsCommand, SuspendProcessesCommand } from '@aws-sdk/client-auto-scaling';
import pLimit from 'p-limit';

const client = new AutoScalingClient();
await pLimit(4).map(JSON.parse(readFileSync(process.argv[2], 'utf8')), async (writes) => {
  for (const input of writes)
    await client.send(input.Tags ? new CreateOrUpdateTagsCommand(input) : new SuspendProcessesCommand(input));
});
