# The functions read the settings whole, from a file. The parameters are those that decide roles and resources too,
# as in shared/settings/stack-parameters.ts.

locals {
  is_text       = can(tostring(var.settings))
  settings_text = try(tostring(var.settings), jsonencode(var.settings))
  # yamldecode refuses a file that holds only comments.
  is_blank = can(regex("^(?:\\s|#.*(?:\\n|$))*$", local.settings_text))
  decoded  = try(yamldecode(local.is_blank ? "{}" : trimprefix(local.settings_text, "\ufeff")), null)
  # An object is used as it is, so that its regions are known to the plan even if an ARN in it is not.
  settings = [var.settings, local.decoded][local.is_text ? 1 : 0]

  template_parameters = jsondecode(file("${local.dist}/templates/asg-warden.json")).Parameters

  overrides = try(concat(local.settings.overrides), [])
  routes    = try(concat(local.settings.alerts.routes), [])
  regions = {
    for key in ["regions", "excludeRegions"] :
    key => try([for it in split(",", join(",", flatten([local.settings[key]]))) : lower(trimspace(it))], [])
  }

  mode = try(lower(trimspace(local.settings.mode)), local.template_parameters.Mode.Default)
  heals_gpu_label = local.mode == "heal" && anytrue([
    for it in concat([local.settings], local.overrides) : try(lower(trimspace(it.rules["gpu-label"])) == "heal", false)
  ])

  parameters = {
    for name, value in {
      SettingsFile          = "settings-${substr(sha256(local.settings_text), 0, 32)}.yml"
      Mode                  = local.mode
      HealGpuLabel          = tostring(local.heals_gpu_label)
      Regions               = join(",", local.regions.regions)
      ExcludeRegions        = join(",", local.regions.excludeRegions)
      SweepMinutes          = try(trimspace(local.settings.sweepMinutes), null)
      MinSeverity           = try(lower(trimspace(local.settings.alerts.minSeverity)), null)
      Email                 = try(trimspace(local.settings.alerts.email), null)
      SlackWebhookParameter = try(trimspace(local.settings.alerts.slackWebhookParameter), null)
      CreateDashboard       = try(tostring(contains(["true", "yes", "on"], lower(local.settings.dashboard))), null)
      PermissionsBoundary   = try(trimspace(local.settings.iam.permissionsBoundary), null)
      RolePath              = try(trimspace(local.settings.iam.rolePath), null)
      RouteTopics           = join(",", distinct(compact([for it in local.routes : try(trimspace(it.topicArn), "")])))
      RouteParameters = join(",", distinct(compact(flatten([
        for it in local.routes : [try(trimspace(it.slackWebhookParameter), ""), try(trimspace(it.pagerDutyKeyParameter), "")]
      ]))))
    } : name => try(coalesce(value, local.template_parameters[name].Default), "")
  }
}
