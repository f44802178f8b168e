# The functions refuse to start on bad settings, so the plan checks them against the same schema first. A value is
# never quoted: it could be a webhook URL in the wrong place.

locals {
  schema = jsondecode(file("${path.module}/../asg-warden.schema.json"))

  sections = concat(
    [{ path = "", given = local.settings, schema = local.schema }],
    [
      for key in ["rules", "clusters", "alerts", "iam"] :
      { path = "${key}.", given = local.settings[key], schema = local.schema.properties[key] }
      if try(local.settings[key] != null, false)
    ],
    [for i, it in local.overrides : { path = "overrides.${i}.", given = it, schema = local.schema.properties.overrides.items }],
    [
      for i, it in local.overrides : { path = "overrides.${i}.rules.", given = it.rules, schema = local.schema.properties.rules }
      if try(it.rules != null, false)
    ],
    try([for i, it in concat(local.settings.accept) : { path = "accept.${i}.", given = it, schema = local.schema.properties.accept.items }], []),
    [for i, it in local.routes : { path = "alerts.routes.${i}.", given = it, schema = local.schema.properties.alerts.properties.routes.items }],
  )

  fields = flatten([
    for section in local.sections : [
      for key in try(keys(section.given), []) :
      { key = key, path = "${section.path}${key}", given = section.given[key], schema = section.schema.properties[key] }
      if can(section.schema.properties[key])
    ]
  ])

  # Each plain value, and each entry of a list. A list may be written as a, b.
  values = flatten([
    for field in local.fields : [
      for value in try(split(",", field.schema.type == "array" ? field.given : null), flatten([field.given])) : {
        path = field.path
        # Terraform reads YAML's off as false. The functions, given the text, do not.
        text    = value == false && local.is_text ? "off" : trimspace(value)
        schema  = try(field.schema.items, field.schema)
        pattern = try(field.schema.pattern, field.schema.items.pattern, field.key == "until" ? local.date_pattern : "")
      } if value != null && can(tostring(value))
    ]
  ])

  date_pattern = "^\\d{4}[-/.](?:0?[1-9]|1[0-2])[-/.](?:0?[1-9]|[12]\\d|3[01])(?:$|\\D)"
  booleans     = ["true", "false", "yes", "no", "on", "off"]

  key_faults = flatten([
    for section in local.sections : try(
      concat(
        [for key in keys(section.given) : "${section.path}${key} is not a setting" if !can(section.schema.properties[key]) && key != "$schema"],
        [for key in try(section.schema.required, []) : "${section.path}${key} is missing" if try(section.given[key] == null, true)],
      ),
      [
        section.path == ""
        ? "they must hold keys and values, in valid YAML. `asg-warden package --config FILE` names the cause"
        : "${trimsuffix(section.path, ".")} must hold keys and values"
      ],
    )
  ])

  shape_faults = concat(
    # Left blank, these would default to the widest choice.
    [
      for it in local.fields : "${it.path} is blank"
      if(contains(["mode", "regions", "until"], it.key) || can(it.schema.minItems)) && (it.given == null || try(length(it.given) == 0, false))
    ],
    [for it in local.fields : "${it.path} must be a list" if try(it.schema.type, "array") == "array" && can(keys(it.given))],
    [
      for it in local.fields : "${it.path} must be one value"
      if contains(["string", "integer", "boolean"], try(it.schema.type, "")) && !can(tostring(it.given))
    ],
  )

  value_faults = concat(
    [for it in local.values : "${it.path} takes ${join(", ", it.schema.enum)}" if !try(contains(it.schema.enum, lower(it.text)), true)],
    [for it in local.values : "${it.path} takes true, false" if try(it.schema.type == "boolean", false) && !contains(local.booleans, lower(it.text))],
    [for it in local.values : "${it.path} ${it.pattern == local.date_pattern ? "must be a date, such as 2027-01-31" : "does not match ${it.pattern}"}" if !can(regex("(?i)${it.pattern}", it.text))],
    [
      for it in local.values : "${it.path} is empty or too long"
      if length(it.text) < try(it.schema.minLength, 0) || try(length(it.text) > it.schema.maxLength, false)
    ],
    [
      for key, name in { regions = "Regions", sweepMinutes = "SweepMinutes" } : "${key} does not match ${local.template_parameters[name].AllowedPattern}"
      if !can(regex("^(?:${local.template_parameters[name].AllowedPattern})$", local.parameters[name]))
    ],
  )

  # What a schema cannot say.
  other_faults = compact(concat(
    [
      trimspace(local.settings_text) == "" ? "they are empty. For the defaults, write {}" : "",
      local.mode == "report" && anytrue([for it in local.overrides : try(lower(it.mode) == "heal", false)]) ? "an override cannot heal under mode: report" : "",
      length(local.regions.regions) > 0 && length(setsubtract(local.regions.regions, local.regions.excludeRegions)) == 0 ? "excludeRegions holds all of regions, so nothing would be watched" : "",
    ],
    [
      for i, it in local.routes : "alerts.routes.${i} has no destination"
      if !anytrue([for key in ["slackWebhookParameter", "topicArn", "pagerDutyKeyParameter"] : try(it[key] != null, false)])
    ],
    [
      for i, it in local.routes : "alerts.routes.${i}.topicArn cannot be one of asg-warden's own topics"
      if can(regex(":asg-warden-(?:findings|alarms|email)\\s*$", it.topicArn))
    ],
  ))

  faults = concat(local.key_faults, local.shape_faults, local.value_faults, local.other_faults)
}
