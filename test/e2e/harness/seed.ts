import { AutoScaling } from '@aws-sdk/client-auto-scaling';
import { EC2 } from '@aws-sdk/client-ec2';
import { EKS } from '@aws-sdk/client-eks';
import { ACCOUNT, clientOptions } from './moto.ts';

export interface GroupOptions {
  cluster?: string;
  zones?: number;
  nodes?: number;
  /** Beside the tags that leave the group with no finding. */
  tags?: Record<string, string>;
  /** By default the group gets a launch template of its own name, from the next two. */
  launch?: object;
  instanceType?: string;
  userData?: Buffer;
}

/** Builds node groups in one region of moto, and looks at them without the product's own readers. */
export class SeededRegion {
  readonly scaling: AutoScaling;
  readonly ec2: EC2;
  readonly eks: EKS;
  readonly #clusters = new Set<string>();
  #subnets?: Promise<string[]>;
  #image?: Promise<string>;

  constructor(
    url: string,
    readonly name: string,
    /** Those of another account. */
    credentials?,
  ) {
    const options = { ...clientOptions(url, name), ...(credentials && { credentials }) };
    this.scaling = new AutoScaling(options);
    this.ec2 = new EC2(options);
    this.eks = new EKS(options);
  }

  async subnets(zones: number) {
    this.#subnets ??= this.ec2.describeSubnets().then(({ Subnets }) => Subnets.map(({ SubnetId }) => SubnetId));
    return (await this.#subnets).slice(0, zones);
  }

  image() {
    this.#image ??= this.ec2.registerImage({ Name: 'node' }).then(({ ImageId }) => ImageId);
    return this.#image;
  }

  async template(LaunchTemplateName: string, { instanceType = 'm5.large', userData }: GroupOptions = {}) {
    const { LaunchTemplate } = await this.ec2.createLaunchTemplate({
      LaunchTemplateName,
      LaunchTemplateData: {
        ImageId: await this.image(),
        InstanceType: instanceType,
        UserData: userData?.toString('base64'),
      },
    });
    return { LaunchTemplate: { LaunchTemplateId: LaunchTemplate.LaunchTemplateId, Version: '$Latest' } };
  }

  async launchConfiguration(LaunchConfigurationName: string, InstanceType = 'm5.large') {
    await this.scaling.createLaunchConfiguration({
      LaunchConfigurationName,
      InstanceType,
      ImageId: await this.image(),
    });
    return { LaunchConfigurationName };
  }

  /** A self-managed group with AWS's defaults, so AZRebalance is active. */
  async group(name: string, options: GroupOptions = {}) {
    const { cluster = 'prod', zones = 2, nodes = 0 } = options;
    const tags = {
      'k8s.io/cluster-autoscaler/enabled': 'true',
      [`k8s.io/cluster-autoscaler/${cluster}`]: 'owned',
      [`kubernetes.io/cluster/${cluster}`]: 'owned',
      'k8s.io/cluster-autoscaler/node-template/resources/ephemeral-storage': '15Gi',
      ...options.tags,
    };
    await this.scaling.createAutoScalingGroup({
      AutoScalingGroupName: name,
      MinSize: nodes,
      MaxSize: 10,
      VPCZoneIdentifier: (await this.subnets(zones)).join(),
      Tags: Object.entries(tags).map(([Key, Value]) => ({ Key, Value, PropagateAtLaunch: true })),
      ...(options.launch ?? (await this.template(name, options))),
    });
    return name;
  }

  /** As on AWS, a managed node group exists before its Auto Scaling group, which `createGroup` then adds. */
  async nodegroup(nodegroupName: string, options: GroupOptions & { labels?: object; taints?: object[] } = {}) {
    const { cluster = 'prod', zones = 1, labels, taints } = options;
    const role = `arn:aws:iam::${ACCOUNT}:role/eks`;
    const subnets = await this.subnets(zones);
    if (!this.#clusters.has(cluster))
      await this.eks.createCluster({ name: cluster, roleArn: role, resourcesVpcConfig: { subnetIds: subnets } });
    this.#clusters.add(cluster);
    const amiType = options.instanceType?.startsWith('g') ? 'AL2023_x86_64_NVIDIA' : undefined;
    const request = { clusterName: cluster, nodegroupName, nodeRole: role, subnets, labels, taints, amiType };
    const { nodegroup } = await this.eks.createNodegroup(request);
    const group = nodegroup.resources.autoScalingGroups[0].name;
    const tags = { 'eks:cluster-name': cluster, 'eks:nodegroup-name': nodegroupName, ...options.tags };
    return { group, createGroup: () => this.group(group, { ...options, zones, tags }) };
  }

  /** Gives the name of the Auto Scaling group. */
  async managedGroup(...given: Parameters<SeededRegion['nodegroup']>) {
    return await (await this.nodegroup(...given)).createGroup();
  }

  /** Attaches a volume with these tags to the group's first node. */
  async volume(group: string, tags: Record<string, string>) {
    const [{ InstanceId, AvailabilityZone }] = (await this.describe(group)).Instances;
    const Tags = Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
    const TagSpecifications = [{ ResourceType: 'volume', Tags }];
    const { VolumeId } = await this.ec2.createVolume({ AvailabilityZone, Size: 1, TagSpecifications });
    await this.ec2.attachVolume({ VolumeId, InstanceId, Device: '/dev/xvdba' });
  }

  async describe(name: string) {
    return (await this.scaling.describeAutoScalingGroups({ AutoScalingGroupNames: [name] })).AutoScalingGroups[0];
  }

  async suspended(name: string) {
    return (await this.describe(name)).SuspendedProcesses.map(({ ProcessName }) => ProcessName);
  }

  async tags(name: string) {
    return Object.fromEntries((await this.describe(name)).Tags.map(({ Key, Value }) => [Key, Value ?? '']));
  }
}
