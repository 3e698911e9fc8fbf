schema: iamready.needs/v1
name: cloudformation-messaging
cloud: aws
about: What CloudFormation's queues, topics and EventBridge rules need, beyond the generated table
sources:
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: handlers

sets:
  rule-on-default-bus:
    - reason: Create the rule
      actions: [events:PutRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${self.name}"]
      phases: [create]
    - reason: Read the rule
      actions: [events:DescribeRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${self.name}"]
      phases: [create, run]
    - reason: Read the rule's targets and tags
      actions: [events:ListTagsForResource, events:ListTargetsByRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${self.name}"]
      phases: [run]
      possible: true
      inferred: true
    - reason: Set the rule's targets
      if_field: [values.Targets]
      actions: [events:PutTargets]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${self.name}"]
      phases: [create]
      inferred: true
    - reason: Tag the new rule
      if_field: [values.Tags]
      actions: [events:TagResource]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${self.name}"]
      phases: [create]
      tagged: true
      inferred: true
  rule-on-named-bus:
    - reason: Create the rule
      actions: [events:PutRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.EventBusName}/${self.name}"]
      phases: [create]
    - reason: Read the rule
      actions: [events:DescribeRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.EventBusName}/${self.name}"]
      phases: [create, run]
    - reason: Read the rule's targets and tags
      actions: [events:ListTagsForResource, events:ListTargetsByRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.EventBusName}/${self.name}"]
      phases: [run]
      possible: true
      inferred: true
    - reason: Set the rule's targets
      if_field: [values.Targets]
      actions: [events:PutTargets]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.EventBusName}/${self.name}"]
      phases: [create]
      inferred: true
    - reason: Tag the new rule
      if_field: [values.Tags]
      actions: [events:TagResource]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.EventBusName}/${self.name}"]
      phases: [create]
      tagged: true
      inferred: true
  rule-on-bus-by-arn:
    - reason: Create the rule
      actions: [events:PutRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/*${self.name}"]
      phases: [create]
    - reason: Read the rule
      actions: [events:DescribeRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/*${self.name}"]
      phases: [create, run]
    - reason: Read the rule's targets and tags
      actions: [events:ListTagsForResource, events:ListTargetsByRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/*${self.name}"]
      phases: [run]
      possible: true
      inferred: true
    - reason: Set the rule's targets
      if_field: [values.Targets]
      actions: [events:PutTargets]
      resources: ["arn:${partition}:events:${region}:${account}:rule/*${self.name}"]
      phases: [create]
      inferred: true
    - reason: Tag the new rule
      if_field: [values.Tags]
      actions: [events:TagResource]
      resources: ["arn:${partition}:events:${region}:${account}:rule/*${self.name}"]
      phases: [create]
      tagged: true
      inferred: true

types:
  "AWS::SQS::Queue":
    name_from: QueueName
    resources: ["arn:${partition}:sqs:${region}:${account}:${self.name}"]
    needs:
      - reason: Tag the new queue
        if_field: [values.Tags]
        actions: [sqs:TagQueue]
        phases: [create]
        tagged: true
        inferred: true

  "AWS::SQS::QueuePolicy":
    borrowed: true
    resources: ["arn:${partition}:sqs:${region}:${account}:${linked.Queues.QueueName}"]

  "AWS::SQS::QueueInlinePolicy":
    borrowed: true
    resources: ["arn:${partition}:sqs:${region}:${account}:${linked.Queue.QueueName}"]

  "AWS::SNS::Topic":
    name_from: TopicName
    resources: ["arn:${partition}:sns:${region}:${account}:${self.name}"]
    needs:
      - reason: Tag the new topic
        if_field: [values.Tags]
        actions: [sns:TagResource]
        phases: [create]
        tagged: true
        inferred: true
      - reason: Add its subscriptions
        if_field: [values.Subscription]
        actions: [sns:Subscribe]
        phases: [create]
        inferred: true
      - reason: Protect data in its messages
        if_field: [values.DataProtectionPolicy]
        actions: [sns:PutDataProtectionPolicy]
        phases: [create]
        inferred: true
      - reason: Give SNS the role that logs successful deliveries
        if_field: [values.DeliveryStatusLogging.SuccessFeedbackRoleArn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.DeliveryStatusLogging.SuccessFeedbackRoleArn}"]
        context: { iam:PassedToService: sns.amazonaws.com }
        phases: [create, update]
        inferred: true
      - reason: Let SNS check that role
        if_field: [values.DeliveryStatusLogging.SuccessFeedbackRoleArn]
        actions: [iam:GetRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.DeliveryStatusLogging.SuccessFeedbackRoleArn}"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Give SNS the role that logs failed deliveries
        if_field: [values.DeliveryStatusLogging.FailureFeedbackRoleArn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.DeliveryStatusLogging.FailureFeedbackRoleArn}"]
        context: { iam:PassedToService: sns.amazonaws.com }
        phases: [create, update]
        inferred: true
      - reason: Let SNS check that role
        if_field: [values.DeliveryStatusLogging.FailureFeedbackRoleArn]
        actions: [iam:GetRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.DeliveryStatusLogging.FailureFeedbackRoleArn}"]
        phases: [create, update]
        possible: true
        inferred: true

  "AWS::Events::Rule":
    name_from: Name
    resources: ["arn:${partition}:events:${region}:${account}:rule/${self.name}"]
    needs:
      - use: rule-on-default-bus
        unless_field: [values.EventBusName]
      - use: rule-on-default-bus
        if_field: [values.EventBusName=default]
      - use: rule-on-named-bus
        if_field: [values.EventBusName]
        unless_field: [values.EventBusName=default, values.EventBusName=arn:*]
      - use: rule-on-bus-by-arn
        if_field: [values.EventBusName=arn:*]
      - reason: Give EventBridge the rule's role
        if_field: [values.RoleArn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.RoleArn}"]
        context: { iam:PassedToService: events.amazonaws.com }
        phases: [create, update]
        inferred: true
      - reason: Give EventBridge the roles that invoke the targets
        if_field: [values.Targets.RoleArn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.Targets.RoleArn}"]
        context: { iam:PassedToService: events.amazonaws.com }
        phases: [create, update]
        inferred: true
      - reason: Read the rule's role
        if_field: [values.RoleArn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.RoleArn}"]
        phases: [run]
        possible: true
        inferred: true
      - reason: Let go of the rule's role
        if_field: [values.RoleArn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.RoleArn}"]
        phases: [delete]
        possible: true
        inferred: true
      - reason: Let go of the targets' roles
        if_field: [values.Targets.RoleArn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.Targets.RoleArn}"]
        phases: [delete]
        possible: true
        inferred: true
