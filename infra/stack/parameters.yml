# The defaults come from the settings file, through shared/settings/stack-parameters.ts.
Parameters:
  CodeBucket:
    Description: The bucket that holds the zips. It must be in the same region
    Type: String
    Default: ""
  CodePrefix:
    Description: What comes before their names in it
    Type: String
    Default: asg-warden/
  Mode:
    Description: With report, no role can change a group
    Type: String
    AllowedValues: [heal, report]
    Default: ${self:custom.parameters.Mode}
  HealGpuLabel:
    Description: Heal gpu-label. Grants eks:UpdateNodegroupConfig, which IAM cannot narrow to labels
    Type: String
    AllowedValues: ["true", "false"]
    Default: ${self:custom.parameters.HealGpuLabel}
  Regions:
    Description: all, or a list such as us-east-1,eu-west-1
    Type: String
    AllowedPattern: all|[a-z]{2,4}(-[a-z]+)+-\d+(,[a-z]{2,4}(-[a-z]+)+-\d+)*
    Default: ${self:custom.parameters.Regions}
  ExcludeRegions:
    Description: Regions to leave alone, such as me-south-1,me-central-1, or empty
    Type: String
    AllowedPattern: ([a-z]{2,4}(-[a-z]+)+-\d+(,[a-z]{2,4}(-[a-z]+)+-\d+)*)?
    Default: ${self:custom.parameters.ExcludeRegions}
  Rules:
    Description: 'The rules setting as JSON, such as {"multi-az":"off"}'
    Type: String
    AllowedPattern: '\{\s*("[a-z-]+"\s*:\s*"(heal|report|off)"\s*(,\s*(?=")|(?=\})))*\}'
    Default: ${self:custom.parameters.Rules}
  Clusters:
    Description: 'The clusters setting as JSON, such as {"exclude":["sandbox-*"]}'
    Type: String
    AllowedPattern: '\{[\s\S]*\}'
    Default: ${self:custom.parameters.Clusters}
  Overrides:
    Description: 'The overrides setting as JSON, such as [{"clusters":["prod-*"],"mode":"report"}]'
    Type: String
    AllowedPattern: '\[[\s\S]*\]'
    Default: ${self:custom.parameters.Overrides}
  StartupTaints:
    Description: Keys of taints that nodes shed after they start, such as example.com/gate,example.org/*, or empty
    Type: String
    AllowedPattern: '([\w.*/-]+(,[\w.*/-]+)*)?'
    Default: ${self:custom.parameters.StartupTaints}
  SettingsFile:
    Description: The file beside the zips that holds the other settings, or empty
    Type: String
    AllowedPattern: '(settings-\w+\.yml)?'
    Default: ${self:custom.parameters.SettingsFile}
  SweepMinutes:
    Description: Minutes between sweeps, from 1 to 60
    Type: String
    AllowedPattern: "[1-9]|[1-5][0-9]|60"
    Default: ${self:custom.parameters.SweepMinutes}
  MinSeverity:
    Description: The least severity sent to Slack and email. A change is always sent
    Type: String
    AllowedValues: ${self:custom.severities}
    Default: ${self:custom.parameters.MinSeverity}
  Email:
    Description: An address for digests and alarms, or empty
    Type: String
    AllowedPattern: '([^@\s]+@[^@\s]+)?'
    Default: ${self:custom.parameters.Email}
  SlackWebhookParameter:
    Description: The name of the SSM SecureString that holds the webhook URL (not the URL itself), or empty
    Type: String
    AllowedPattern: '(/[\w.-]+)*'
    Default: ${self:custom.parameters.SlackWebhookParameter}
  RouteParameters:
    Description: The SSM parameters that its routes read, or empty
    Type: String
    AllowedPattern: '(/[\w./,-]+)?'
    Default: ${self:custom.parameters.RouteParameters}
  RouteTopics:
    Description: The topics that its routes publish to, or empty
    Type: String
    AllowedPattern: '(arn:[\w:.,-]+)?'
    Default: ${self:custom.parameters.RouteTopics}
  CreateDashboard:
    Description: Create a CloudWatch dashboard
    Type: String
    AllowedValues: ["true", "false"]
    Default: ${self:custom.parameters.CreateDashboard}
  PermissionsBoundary:
    Description: The ARN of a permissions boundary for every role, or empty
    Type: String
    AllowedPattern: '(arn:[\w-]+:iam::\w+:policy/\S+)?'
    Default: ${self:custom.parameters.PermissionsBoundary}
  RolePath:
    Description: The path of every role
    Type: String
    AllowedPattern: '/([\w+=,.@-]+/)*'
    Default: ${self:custom.parameters.RolePath}

Conditions:
  Heals: !Equals [!Ref Mode, heal]
  HealsGpuLabel: !And [!Condition Heals, !Equals [!Ref HealGpuLabel, "true"]]
  WatchesAllRegions: !Equals [!Ref Regions, all]
  ExcludesRegions: !Not [!Equals [!Ref ExcludeRegions, ""]]
  HasStartupTaints: !Not [!Equals [!Ref StartupTaints, ""]]
  HasSettingsFile: !Not [!Equals [!Ref SettingsFile, ""]]
  HasRouteParameters: !Not [!Equals [!Ref RouteParameters, ""]]
  HasRouteTopics: !Not [!Equals [!Ref RouteTopics, ""]]
  HasEmail: !Not [!Equals [!Ref Email, ""]]
  HasSlack: !Not [!Equals [!Ref SlackWebhookParameter, ""]]
  HasDashboard: !Equals [!Ref CreateDashboard, "true"]
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundary, ""]]
