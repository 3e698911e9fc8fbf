schema: iamready.needs/v1
name: terraform-events
cloud: aws
about: What Terraform's EventBridge resources need, beyond the generated table
sources:
  provider: https://github.com/hashicorp/terraform-provider-aws/tree/main/internal/service/events
  api: https://pypi.org/project/botocore/1.45.9/
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: provider

sets:
  rule-on-default-bus:
    - reason: Create the rule
      actions: [events:PutRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${self.name}"]
      phases: [create]
    - reason: Read the rule
      actions: [events:DescribeRule, events:ListTagsForResource]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${self.name}"]
      phases: [create, run]
    - reason: Tag the new rule
      if_field: [values.tags_all]
      actions: [events:TagResource]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${self.name}"]
      phases: [create]
      tagged: true
      source: api
  rule-on-named-bus:
    - reason: Create the rule
      actions: [events:PutRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.event_bus_name}/${self.name}"]
      phases: [create]
    - reason: Read the rule
      actions: [events:DescribeRule, events:ListTagsForResource]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.event_bus_name}/${self.name}"]
      phases: [create, run]
    - reason: Tag the new rule
      if_field: [values.tags_all]
      actions: [events:TagResource]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.event_bus_name}/${self.name}"]
      phases: [create]
      tagged: true
      source: api
  rule-on-bus-by-arn:
    - reason: Create the rule
      actions: [events:PutRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/*${self.name}"]
      phases: [create]
    - reason: Read the rule
      actions: [events:DescribeRule, events:ListTagsForResource]
      resources: ["arn:${partition}:events:${region}:${account}:rule/*${self.name}"]
      phases: [create, run]
    - reason: Tag the new rule
      if_field: [values.tags_all]
      actions: [events:TagResource]
      resources: ["arn:${partition}:events:${region}:${account}:rule/*${self.name}"]
      phases: [create]
      tagged: true
      source: api
  new-role:
    - reason: Give EventBridge the rule's role
      if_field: [changed.role_arn]
      actions: [iam:PassRole]
      resources: ["arn:${partition}:iam::${account}:role/${values.role_arn}"]
      context: { iam:PassedToService: events.amazonaws.com }
      phases: [update]
      source: handlers
      inferred: true
  target-on-default-bus:
    - reason: Set the rule's target
      actions: [events:PutTargets]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.rule}"]
      phases: [create, update]
    - reason: Read the rule's targets
      actions: [events:ListTargetsByRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.rule}"]
      phases: [create, run, update]
    - reason: Remove the target
      actions: [events:RemoveTargets]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.rule}"]
      phases: [delete]
  target-on-named-bus:
    - reason: Set the rule's target
      actions: [events:PutTargets]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.event_bus_name}/${values.rule}"]
      phases: [create, update]
    - reason: Read the rule's targets
      actions: [events:ListTargetsByRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.event_bus_name}/${values.rule}"]
      phases: [create, run, update]
    - reason: Remove the target
      actions: [events:RemoveTargets]
      resources: ["arn:${partition}:events:${region}:${account}:rule/${values.event_bus_name}/${values.rule}"]
      phases: [delete]
  target-on-bus-by-arn:
    - reason: Set the rule's target
      actions: [events:PutTargets]
      resources: ["arn:${partition}:events:${region}:${account}:rule/*${values.rule}"]
      phases: [create, update]
    - reason: Read the rule's targets
      actions: [events:ListTargetsByRule]
      resources: ["arn:${partition}:events:${region}:${account}:rule/*${values.rule}"]
      phases: [create, run, update]
    - reason: Remove the target
      actions: [events:RemoveTargets]
      resources: ["arn:${partition}:events:${region}:${account}:rule/*${values.rule}"]
      phases: [delete]
  new-role-too:
    - reason: Give EventBridge the role that invokes the target
      if_field: [changed.role_arn]
      actions: [iam:PassRole]
      resources: ["arn:${partition}:iam::${account}:role/${values.role_arn}"]
      context: { iam:PassedToService: events.amazonaws.com }
      phases: [update]
      source: handlers
      inferred: true

types:
  aws_cloudwatch_event_rule:
    name_from: name
    resources: ["arn:${partition}:events:${region}:${account}:rule/${self.name}"]
    needs:
      - use: rule-on-default-bus
        if_field: [values.event_bus_name=default]
      - use: rule-on-default-bus
        unless_field: [values.event_bus_name]
      - use: rule-on-named-bus
        if_field: [values.event_bus_name]
        unless_field: [values.event_bus_name=default, values.event_bus_name=arn:*]
      - use: rule-on-bus-by-arn
        if_field: [values.event_bus_name=arn:*]
      - reason: Give EventBridge the rule's role
        if_field: [values.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.role_arn}"]
        context: { iam:PassedToService: events.amazonaws.com }
        phases: [create]
        source: handlers
        inferred: true
      - use: new-role
        if_field: [values.role_arn]
      - reason: Change the rule
        if_field:
          - changed.description
          - changed.event_pattern
          - changed.is_enabled
          - changed.role_arn
          - changed.schedule_expression
          - changed.state
        actions: [events:PutRule]
        phases: [update]
      - reason: Apply any other change
        if_field: [self.changed]
        actions: [events:PutRule]
        phases: [update]
        possible: true

  aws_cloudwatch_event_target:
    borrowed: true
    resources: ["arn:${partition}:events:${region}:${account}:rule/${values.rule}"]
    requests:
      - actions: [events:PutTargets]
        context: { events:TargetArn: { from: values.arn, otherwise: unknown } }
    needs:
      - reason: Let EventBridge deliver to the queue
        by: events.amazonaws.com
        if_field: ["values.arn=arn:*:sqs:*"]
        unless_field: [values.role_arn]
        actions: [sqs:SendMessage]
        resources: ["${values.arn}"]
        context:
          aws:SourceArn: arn:${partition}:events:${region}:${account}:rule/${values.rule}
          aws:SourceAccount: ${account}
        phases: [create]
        source: https://docs.aws.amazon.com/eventbridge/latest/userguide/eb-use-resource-based.html
      - use: target-on-default-bus
        if_field: [values.event_bus_name=default]
      - use: target-on-default-bus
        unless_field: [values.event_bus_name]
      - use: target-on-named-bus
        if_field: [values.event_bus_name]
        unless_field: [values.event_bus_name=default, values.event_bus_name=arn:*]
      - use: target-on-bus-by-arn
        if_field: [values.event_bus_name=arn:*]
      - reason: Give EventBridge the role that invokes the target
        if_field: [values.role_arn]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.role_arn}"]
        context: { iam:PassedToService: events.amazonaws.com }
        phases: [create]
        source: handlers
        inferred: true
      - use: new-role-too
        if_field: [values.role_arn]

  aws_cloudwatch_event_bus:
    resources: ["arn:${partition}:events:${region}:${account}:event-bus/${values.name}"]
    needs:
      - reason: Tag the new event bus
        if_field: [values.tags_all]
        actions: [events:TagResource]
        phases: [create]
        tagged: true
        source: handlers
        inferred: true
