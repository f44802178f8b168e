output "findings_topic_arn" {
  description = "One JSON message for each group that has news"
  value       = aws_cloudformation_stack.service.outputs["FindingsTopicArn"]
}

output "alarms_topic_arn" {
  description = "The service's own alarms, and their recovery"
  value       = aws_cloudformation_stack.service.outputs["AlarmsTopicArn"]
}
