# The resources are in the templates that the build makes from serverless.yml. The provider's region is the home region.

terraform {
  required_version = ">= 1.5"
  required_providers {
    aws = { source = "hashicorp/aws", version = ">= 6.0" }
  }
}

data "aws_region" "home" {}

data "aws_regions" "enabled" {}

locals {
  dist = "${path.module}/../dist"
  zips = { for zip in fileset("${local.dist}/functions", "*.zip") : trimsuffix(zip, ".zip") => "${local.dist}/functions/${zip}" }

  # By the names that the template expects.
  files = merge(
    { for name, zip in local.zips : name => { name = "${name}-${substr(filesha256(zip), 0, 12)}.zip", source = zip } },
    {
      template = { name = "asg-warden.json", source = "${local.dist}/templates/asg-warden.json" }
      settings = { name = local.parameters.SettingsFile, content = local.settings_text }
    },
  )
  prefix = "asg-warden/${terraform_data.release.id}/"

  forwarding_regions = toset([
    for region in data.aws_regions.enabled.names : region
    if region != data.aws_region.home.region
    && (local.parameters.Regions == "all" || contains(local.regions.regions, region))
    && !contains(local.regions.excludeRegions, region)
  ])
}

# Every change gets a new folder. With names alone, going back after a failed update would upload the old files again
# and then delete them as leftovers.
resource "terraform_data" "release" {
  triggers_replace = [[for file in local.files : file.name], filesha256(local.files.template.source)]

  lifecycle {
    precondition {
      condition     = length(local.faults) == 0
      error_message = "The settings of asg-warden are not valid:\n${join("\n", local.faults)}"
    }
  }
}

resource "aws_cloudformation_stack" "bucket" {
  name          = "asg-warden-code"
  template_body = file("${local.dist}/templates/bucket.json")
  tags          = var.tags
}

resource "aws_s3_object" "files" {
  for_each = local.files

  bucket  = aws_cloudformation_stack.bucket.outputs["ServerlessDeploymentBucketName"]
  key     = "${local.prefix}${each.value.name}"
  source  = lookup(each.value, "source", null)
  content = lookup(each.value, "content", null)

  # An object takes only ten tags.
  override_provider {
    default_tags {
      tags = {}
    }
  }

  lifecycle {
    # The old files go only once the stack's update has succeeded. Until then a rollback needs them.
    create_before_destroy = true
    # The module's own path differs between machines, and the key already follows the contents.
    ignore_changes = [source]
  }
}

data "aws_s3_bucket" "code" {
  bucket = aws_cloudformation_stack.bucket.outputs["ServerlessDeploymentBucketName"]
}

resource "aws_cloudformation_stack" "service" {
  name         = "asg-warden"
  template_url = "https://${data.aws_s3_bucket.code.bucket_regional_domain_name}/${aws_s3_object.files["template"].key}"
  capabilities = ["CAPABILITY_NAMED_IAM"]
  parameters = merge(
    # An empty value would show as a change in every plan, and is the template's default.
    { for name, value in local.parameters : name => value if value != "" },
    { CodeBucket = data.aws_s3_bucket.code.bucket, CodePrefix = local.prefix },
  )
  tags = var.tags

  depends_on = [aws_s3_object.files]
}

resource "aws_cloudformation_stack" "forwarder" {
  for_each = local.forwarding_regions

  region        = each.key
  name          = "asg-warden-forwarder"
  template_body = file("${local.dist}/templates/forwarder.json")
  parameters    = { HomeRegion = data.aws_region.home.region, RolePath = local.parameters.RolePath }
  tags          = var.tags

  # It holds the role that they share.
  depends_on = [aws_cloudformation_stack.service]
}
