import { describeGroup, describeType, plan } from '../bench/harness/fleet.ts';

const REGION = 'us-east-1';

/** The benchmark's groups, as a whole dump of AWS CLI replies. `edit` may change a group's parts first. */
export function fleetDump(size: number, edit = (_parts, _index: number) => undefined) {
  const fleet = Array.from({ length: size }, (_, index) => describeGroup(REGION, index));
  fleet.forEach(edit);
  const types = [...new Set(fleet.map((_, index) => plan(index).instanceType))];
  const templates = fleet.flatMap((it) => it.templates);
  const distinct = (pick) => [...new Set(templates.flatMap(({ data }) => pick(data)))];
  const zones = [...'abc'].map((letter) => REGION + letter);
  return [
    { AutoScalingGroups: fleet.map((it) => it.group) },
    ...fleet.flatMap(({ nodegroup }) => (nodegroup ? { nodegroup } : [])),
    ...templates.map(({ id: LaunchTemplateId, data: LaunchTemplateData }) => ({
      LaunchTemplateVersions: [{ LaunchTemplateId, VersionNumber: 1, LaunchTemplateData }],
    })),
    { InstanceTypes: types.map(describeType) },
    {
      ScalingPolicies: fleet.flatMap((it) => it.policies).map((it) => ({ ...it, PolicyType: 'TargetTrackingScaling' })),
    },
    { ScheduledUpdateGroupActions: [] },
    { Volumes: fleet.flatMap((it) => it.volumes) },
    {
      Images: distinct((it) => it.ImageId).map((ImageId) => ({ ImageId, State: 'available', Architecture: 'x86_64' })),
    },
    { SecurityGroups: distinct((it) => it.SecurityGroupIds).map((GroupId) => ({ GroupId })) },
    { Subnets: zones.map((zone) => ({ SubnetId: `subnet-${zone}`, AvailableIpAddressCount: 200 })) },
    { InstanceTypeOfferings: types.flatMap((InstanceType) => zones.map((Location) => ({ InstanceType, Location }))) },
  ];
}

/** Thirty groups that nothing has healed, with a few faults that need a person. The worst is in the last but two. */
export function thirtyGroups() {
  return fleetDump(30, ({ group, volumes }, index) => {
    if (index % 2 === 0) volumes.length = 0;
    if (index === 27) group.SuspendedProcesses = [{ ProcessName: 'Launch' }];
    if (index === 7) group.Tags = group.Tags.filter(({ Key }) => !Key.startsWith('k8s.io/'));
    if (index === 13)
      group.Tags.push({ Key: 'k8s.io/cluster-autoscaler/node-template/resources/memory', Value: '16 GB' });
  });
}
