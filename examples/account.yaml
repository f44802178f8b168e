# Made-up replies of the AWS CLI, for two empty groups.
AutoScalingGroups:
  - AutoScalingGroupName: gpu
    AutoScalingGroupARN: arn:aws:autoscaling:us-east-1:111122223333:autoScalingGroup:1:autoScalingGroupName/gpu
    MinSize: 0
    MaxSize: 8
    DesiredCapacity: 0
    AvailabilityZones: [us-east-1a]
    LaunchTemplate: { LaunchTemplateId: lt-0a1, Version: "1" }
    Instances: []
    SuspendedProcesses: []
    Tags:
      - { Key: k8s.io/cluster-autoscaler/enabled, Value: "true" }
      - { Key: k8s.io/cluster-autoscaler/prod, Value: owned }
  - AutoScalingGroupName: web
    AutoScalingGroupARN: arn:aws:autoscaling:us-east-1:111122223333:autoScalingGroup:1:autoScalingGroupName/web
    MinSize: 0
    MaxSize: 8
    DesiredCapacity: 0
    AvailabilityZones: [us-east-1a]
    LaunchTemplate: { LaunchTemplateId: lt-0b2, Version: "1" }
    Instances: []
    SuspendedProcesses: []
    Tags:
      - { Key: k8s.io/cluster-autoscaler/enabled, Value: "true" }
      - { Key: k8s.io/cluster-autoscaler/prod, Value: owned }
      - { Key: k8s.io/cluster-autoscaler/node-template/label/team, Value: web }
---
LaunchTemplateVersions:
  - LaunchTemplateId: lt-0a1
    VersionNumber: 1
    LaunchTemplateData:
      InstanceType: g5.2xlarge
      # Gives the kubelet --node-labels=team=ml.
      UserData: IyEvYmluL2Jhc2gKL2V0Yy9la3MvYm9vdHN0cmFwLnNoIHByb2QgLS1rdWJlbGV0LWV4dHJhLWFyZ3MgIi0tbm9kZS1sYWJlbHM9dGVhbT1tbCIK
  - LaunchTemplateId: lt-0b2
    VersionNumber: 1
    LaunchTemplateData:
      InstanceType: m6i.xlarge
      # Gives the kubelet --node-labels=team=web.
      UserData: IyEvYmluL2Jhc2gKL2V0Yy9la3MvYm9vdHN0cmFwLnNoIHByb2QgLS1rdWJlbGV0LWV4dHJhLWFyZ3MgIi0tbm9kZS1sYWJlbHM9dGVhbT13ZWIiCg==
---
InstanceTypes:
  - InstanceType: g5.2xlarge
    VCpuInfo: { DefaultVCpus: 8 }
    MemoryInfo: { SizeInMiB: 32768 }
    ProcessorInfo: { SupportedArchitectures: [x86_64] }
    GpuInfo: { Gpus: [{ Name: A10G, Manufacturer: NVIDIA, Count: 1 }] }
  - InstanceType: m6i.xlarge
    VCpuInfo: { DefaultVCpus: 4 }
    MemoryInfo: { SizeInMiB: 16384 }
    ProcessorInfo: { SupportedArchitectures: [x86_64] }
---
Activities:
  - ActivityId: a-1
    AutoScalingGroupName: web
    StartTime: "2026-12-01T09:12:43Z"
    StatusCode: Successful
    Description: "Terminating EC2 instance: i-0123456789abcdef0"
    Cause: an instance was taken out of service in response to an EC2 Spot Instance interruption notice.
