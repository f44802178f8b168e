# CloudWatch bills each metric in an alarm. Only a fault that outlasts the retries raises one.
Resources:
  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: &alarm
        ComparisonOperator: GreaterThanOrEqualToThreshold
        TreatMissingData: notBreaching
        # Straight to email too, since `notify` may be what is broken.
        AlarmActions: [!Ref AlarmsTopic, !Ref EmailTopic]
        OKActions: [!Ref AlarmsTopic]
      AlarmName: ${self:custom.names.deadLetterAlarm}
      AlarmDescription: >-
        An event, a pass over a group or an alert failed every retry. Run `asg-warden doctor`, mend the cause that the
        functions' logs name, then redrive or purge the dead-letter queues as docs/alarms.md shows.
      Threshold: 1
      EvaluationPeriods: 1
      Metrics:
        - { Id: total, Label: Dead letters, Expression: "SUM([standard, fifo])" }
        - Id: standard
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/SQS
              MetricName: ApproximateNumberOfMessagesVisible
              Dimensions: [{ Name: QueueName, Value: !GetAtt DeadLetterQueue.QueueName }]
            Stat: Maximum
            Period: 300
        - Id: fifo
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/SQS
              MetricName: ApproximateNumberOfMessagesVisible
              Dimensions: [{ Name: QueueName, Value: !GetAtt FifoDeadLetterQueue.QueueName }]
            Stat: Maximum
            Period: 300

  SweepOverdueAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmName: ${self:custom.names.alarmPrefix}sweep-overdue
      AlarmDescription: >-
        No sweep has covered every region lately, so drift can go unseen. Run `asg-warden doctor`: it names a disabled
        schedule or a stale region. Then read the log of ${self:custom.functions.sweep}.
      Threshold: 1
      DatapointsToAlarm: !FindInMap [Sweeps, OverduePeriods, !Ref SweepMinutes]
      EvaluationPeriods: !FindInMap [Sweeps, OverdueWindow, !Ref SweepMinutes]
      Metrics:
        # Treating missing data as breaching would alarm at installation, when all of the past is missing. The group
        # queue reports for as long as it exists and is polled, so only the time since then counts.
        - Id: overdue
          Label: No complete sweep
          Expression: "IF(FILL(installed, 0) > 0 AND FILL(completed, 0) < 1, 1, 0)"
        - Id: completed
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: ${self:custom.names.metricNamespace}
              MetricName: ${self:custom.metrics.sweepCompleted}
              Dimensions: [{ Name: service, Value: "${self:custom.names.stack}" }]
            Stat: Maximum
            Period: 300
        - Id: installed
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/SQS
              MetricName: ApproximateNumberOfMessagesVisible
              Dimensions: [{ Name: QueueName, Value: !GetAtt GroupQueue.QueueName }]
            Stat: SampleCount
            Period: 300

  SweepErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmName: ${self:custom.names.alarmPrefix}sweep-errors
      AlarmDescription: >-
        Sweep after sweep has failed to read or queue something. Look for "Invocation failed" in the log of
        ${self:custom.functions.sweep}: it names the region and the call, and the permission if one is missing.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref SweepLambdaFunction }]
      Statistic: Sum
      Period: !FindInMap [Sweeps, ErrorPeriod, !Ref SweepMinutes]
      Threshold: 1
      # One period may hold no sweep, when the schedule falls on its edge.
      DatapointsToAlarm: 3
      EvaluationPeriods: 4

  ErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmName: ${self:custom.names.alarmPrefix}errors
      AlarmDescription: >-
        intake, reconcile or notify has kept failing for over ten minutes. Run `asg-warden doctor`, and look for ERROR
        in the logs under /aws/lambda/asg-warden-: a denied call names the missing permission.
      Threshold: 1
      EvaluationPeriods: 4
      Metrics:
        - { Id: total, Label: Failed invocations, Expression: "SUM([intake, reconcile, notify])" }
        - Id: intake
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Errors
              Dimensions: [{ Name: FunctionName, Value: !Ref IntakeLambdaFunction }]
            Stat: Sum
            Period: 300
        - Id: reconcile
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Errors
              Dimensions: [{ Name: FunctionName, Value: !Ref ReconcileLambdaFunction }]
            Stat: Sum
            Period: 300
        - Id: notify
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: AWS/Lambda
              MetricName: Errors
              Dimensions: [{ Name: FunctionName, Value: !Ref NotifyLambdaFunction }]
            Stat: Sum
            Period: 300

  GroupBacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: &backlog
        <<: *alarm
        Namespace: AWS/SQS
        MetricName: ApproximateAgeOfOldestMessage
        Statistic: Maximum
        Period: 300
        EvaluationPeriods: 1
        Threshold: 1800
      AlarmName: ${self:custom.names.alarmPrefix}group-backlog
      AlarmDescription: >-
        A group has waited half an hour for its pass, so healing is late. Check that the trigger of
        ${self:custom.functions.reconcile} is enabled, that Lambda is not throttling it, and its log.
      Dimensions: [{ Name: QueueName, Value: !GetAtt GroupQueue.QueueName }]

  AlertBacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *backlog
      AlarmName: ${self:custom.names.alarmPrefix}alert-backlog
      AlarmDescription: >-
        An alert has waited half an hour to be sent. Check that the trigger of ${self:custom.functions.notify} is
        enabled, that Lambda is not throttling it, and its log. `asg-warden status` shows the findings meanwhile.
      Dimensions: [{ Name: QueueName, Value: !GetAtt AlertQueue.QueueName }]
