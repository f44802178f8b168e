import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FUNCTIONS } from '../shared/model/names.ts';
import type { Settings } from '../shared/settings/schema.ts';
import { stackSettings } from '../shared/settings/stack-parameters.ts';
import { packagedTemplate, ROOT } from './osls.ts';
import { forwarderTemplate } from './rules.ts';
import { ref, type Template } from './template.ts';

/** Swaps the bucket that osls makes for one of the user's. `zips` has each function's file name, by its handler. */
function withOwnBucket(
  { Resources, Parameters, Outputs = {}, ...rest }: Template,
  zips: Map<string, string>,
): Template {
  const withoutBucket = <T>(section: Record<string, T>): [string, T][] =>
    Object.entries(section).filter(([id]) => !id.startsWith('ServerlessDeploymentBucket'));
  const resources = withoutBucket(Resources).map(([id, resource]) => {
    if (resource.Type !== 'AWS::Lambda::Function') return [id, resource];
    const key = `${ref('CodePrefix')}${zips.get(String(resource.Properties.Handler))}`;
    const Code = { S3Bucket: { Ref: 'CodeBucket' }, S3Key: { 'Fn::Sub': key } };
    return [id, { ...resource, Properties: { ...resource.Properties, Code } }];
  });
  return {
    ...rest,
    Parameters: { ...Parameters, CodeBucket: { ...Parameters?.CodeBucket, Default: undefined } },
    Resources: Object.fromEntries(resources),
    Outputs: Object.fromEntries(withoutBucket(Outputs)),
  };
}

/** Writes plain CloudFormation and the zips. The settings become the defaults of the parameters. */
export async function release(settings: Settings, folder: string): Promise<void> {
  const packaged = await packagedTemplate(settings);
  await mkdir(folder, { recursive: true });
  const zips = new Map<string, string>();
  for (const name of FUNCTIONS) {
    const zip = await readFile(join(ROOT, `dist/functions/${name}.zip`));
    // CloudFormation only notices new code by its new key.
    const file = `${name}-${createHash('sha256').update(zip).digest('hex').slice(0, 12)}.zip`;
    await writeFile(join(folder, file), zip);
    zips.set(`${name}.handler`, file);
  }
  const { file } = stackSettings(settings);
  if (file) await writeFile(join(folder, file.name), file.text);
  const templates = { 'asg-warden.json': withOwnBucket(packaged, zips), 'forwarder.json': forwarderTemplate() };
  // Without indentation, they stay under the 51,200 bytes that CloudFormation takes with no upload to S3.
  for (const [file, template] of Object.entries(templates))
    await writeFile(join(folder, file), `${JSON.stringify(template)}\n`);
  console.log(`Wrote to ${folder}: ${[...Object.keys(templates), ...zips.values()].join(', ')}`);
}
